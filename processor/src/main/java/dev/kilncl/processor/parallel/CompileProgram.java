package dev.kilncl.processor.parallel;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.HostWriter;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.host.NumberValues;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.read.Library;
import dev.kilncl.processor.read.MethodCode;
import dev.kilncl.processor.read.Methods;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The passes from a program's method to its kernels and its host code, in their order. */
public final class CompileProgram {
  private final KernelSpec spec;
  private final Methods methods;
  private final MethodCode code;
  private final Position declaration;
  private final Kinds kinds;
  private final Callees callees;

  public CompileProgram(Library library, KernelSpec spec, Position place) {
    this.spec = spec;
    methods = new Methods(library);
    String id = spec.function();
    String owner = id.substring(0, id.indexOf('#')).replace('.', '/');
    // Refuses a class file that cannot be read.
    methods.classes.isJdk(owner, place);
    code = requireNonNull(methods.find(owner, spec.name(), id.substring(id.indexOf('(')), place));
    declaration = code.declaration();
    kinds = new Kinds(methods.classes, declaration);
    callees = new Callees(methods, declaration);
  }

  /** Takes the name for the method of host code. Returns nothing if a loop has problems. */
  public Optional<HostProgram> run(
      String name, LoopKernels.Compiler compiler, List<Problem> problems) {
    requireParallel(code.node.instructions);
    Graph graph = Gather.run(code, methods, kinds, callees);
    Aliases aliases = new Aliases(graph, kinds);
    new CheckHostCode(kinds, callees, aliases).checkStreams(graph);
    NestLoops.run(graph, callees);
    numberValues(graph);
    ResidentScalars.run(graph, kinds, callees, new Aliases(graph, kinds));
    OptionalArrays.run(graph, kinds, callees);
    aliases = new Aliases(graph, kinds);
    CheckHostCode checks = new CheckHostCode(kinds, callees, aliases);
    checks.checkHandles(graph);

    LoopKernels kernels = new LoopKernels(spec, declaration, methods, compiler);
    List<Instruction> loops =
        graph.instructions().stream().filter(each -> each.loop != null).toList();
    Map<Instruction, LoopKernel> apart = new LinkedHashMap<>();
    for (Instruction loop : loops) {
      LoopKernel kernel = kernels.of(List.of(loop), Set.of(), Set.of(), problems);
      if (kernel != null) {
        apart.put(loop, kernel);
        for (LoopKernel.Use array : kernel.written()) {
          aliases.noteWritten(array.input(), array.path());
        }
      }
    }
    if (apart.size() < loops.size()) {
      return Optional.empty();
    }
    checks.checkStores(graph);
    List<HostProgram.Input> inputs = inputs(graph, aliases);

    LowerHostCode lowering = new LowerHostCode(kinds, callees, aliases);
    List<Fusion.Group> groups = Fusion.run(graph, apart, kernels, lowering::hasEffect);
    lowering.run(graph, Type.getMethodType(code.node.desc), loops, apart);
    return Optional.of(
        new HostProgram(
            spec,
            declaration,
            HostWriter.write(graph, name, declaration.file()),
            inputs,
            apart.entrySet().stream()
                .map(each -> new HostProgram.Site(each.getKey(), each.getValue()))
                .toList(),
            groups,
            methods.copies(declaration),
            waits(graph)));
  }

  private void requireParallel(Iterable<AbstractInsnNode> instructions) {
    for (AbstractInsnNode each : instructions) {
      if (Callees.isSupport(each)
          || ((each instanceof MethodInsnNode || Methods.lambdaTarget(each) != null)
              && callees.traits(each).contains(Callees.Trait.PARALLEL))) {
        return;
      }
    }
    throw new Refusal(
        Code.INDICES,
        "Kernel " + spec.name() + " has no index, and reaches no parallel stream",
        declaration);
  }

  private void numberValues(Graph graph) {
    boolean hasTables =
        graph.instructions().stream()
            .anyMatch(
                each ->
                    each.opcode() == Opcodes.AASTORE && kinds.holdsArrays(each.operand(2).type));
    NumberValues.run(
        graph,
        load ->
            (load.opcode() == Opcodes.GETFIELD && kinds.isRecord(load.operand(0).type))
                || (load.opcode() == Opcodes.AALOAD
                    && !hasTables
                    && isParameters(load.operand(0), graph)));
  }

  /**
   * Whether a value is a parameter that holds arrays, or within one. Nothing replaces its parts.
   */
  private boolean isParameters(Instruction value, Graph graph) {
    return kinds.holdsArrays(value.type)
        && !kinds.isFlat(value.type)
        && (graph.entry.parameters.contains(value)
            || ((value.opcode() == Opcodes.GETFIELD || value.opcode() == Opcodes.AALOAD)
                && isParameters(value.operand(0), graph)));
  }

  private List<HostProgram.Input> inputs(Graph graph, Aliases aliases) {
    List<String> names = code.declaredNames();
    List<HostProgram.Input> inputs = new ArrayList<>();
    for (Instruction parameter : graph.entry.parameters) {
      boolean isHandle = aliases.isHandle(parameter);
      inputs.add(
          new HostProgram.Input(
              names.get(inputs.size()), isHandle, isHandle && aliases.isWritten(parameter)));
    }
    return inputs;
  }

  private static Map<String, Position> waits(Graph graph) {
    Map<String, Position> waits = new LinkedHashMap<>();
    for (Instruction call : graph.instructions()) {
      if (call.owner().equals(Cursor.RUNTIME)
          && call.operand(call.operands.size() - 1).constant() instanceof String place
          && !place.isEmpty()) {
        waits.putIfAbsent(place, call.place.shown());
      }
    }
    return waits;
  }
}
