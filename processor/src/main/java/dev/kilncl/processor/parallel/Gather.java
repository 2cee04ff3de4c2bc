package dev.kilncl.processor.parallel;

import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.GraphReader;
import dev.kilncl.processor.host.Inliner;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.host.Place;
import dev.kilncl.processor.read.MethodCode;
import dev.kilncl.processor.read.Methods;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Brings all of a program's host code that has to do with its arrays or its streams into one graph,
 * whose parallel parts are loops. Other calls stay as they are.
 */
final class Gather {
  private final Graph graph;
  private final Kinds kinds;
  private final Callees callees;
  private final Inliner inliner;

  private Gather(Graph graph, Methods methods, Kinds kinds, Callees callees) {
    this.graph = graph;
    this.kinds = kinds;
    this.callees = callees;
    inliner = new Inliner(graph, methods);
  }

  static Graph run(MethodCode program, Methods methods, Kinds kinds, Callees callees) {
    Gather pass = new Gather(GraphReader.read(program, null), methods, kinds, callees);
    Graph graph = pass.graph;
    boolean hasChanged = true;
    while (hasChanged) {
      graph.rewrite(pass::simplify);
      Aliases aliases = new Aliases(graph, kinds);
      hasChanged = pass.inline(aliases) || LowerStreams.run(graph, kinds, callees, aliases);
    }
    return graph;
  }

  private void simplify(Instruction instruction, Cursor out) {
    if (ArrayCalls.checksNull(instruction)) {
      instruction.replaceBy(instruction.operand(0));
      if (instruction.operand(0).lambdaTarget() != null
          || instruction.operand(0).calls(Cursor.RUNTIME, "newRecord")) {
        return;
      }
      out.add(instruction.with(instruction.operands));
    } else if (instruction.opcode() == Opcodes.CHECKCAST
        && isSure(instruction.operand(0), instruction.type)) {
      instruction.replaceBy(instruction.operand(0));
    } else if (!instruction.calls("java/lang/Record", "<init>")) {
      out.keep(instruction);
    }
  }

  private static boolean isSure(Instruction value, Type type) {
    return value.type.equals(type) || (Pipe.isStream(value.type) && Pipe.isStream(type));
  }

  /** Returns whether it has found a call. */
  private boolean inline(Aliases aliases) {
    Set<Instruction> captured = new HashSet<>();
    for (Instruction each : graph.instructions()) {
      if (each.kind == Instruction.Kind.LOOP
          || Pipe.isOnStream(each)
          || Callees.isParallel(each.owner(), each.method())) {
        each.inputs().forEach(input -> addCaptured(input, captured));
      }
    }
    Map<Instruction, MethodCode> calls = new HashMap<>();
    Set<Instruction> opened = new HashSet<>();
    graph.rewrite(
        (call, out) -> {
          MethodCode callee = callees.exact(call.code);
          MethodInsnNode body = bodyOf(call, aliases);
          if (body != null) {
            opened.add(open(call, body, out));
          } else if (callee == null || !isNeeded(call, aliases, captured.contains(call))) {
            out.keep(call);
          } else if (!call.method().equals("<init>") || call.type.getSort() == Type.VOID) {
            calls.put(out.keep(call), callee);
          } else if (kinds.isHolder(call.type)) {
            calls.put(construct(call, out), callee);
          } else {
            out.keep(call);
          }
        });
    inliner.inline(calls);
    graph.tidy();
    return !calls.isEmpty() || !opened.isEmpty();
  }

  private static void addCaptured(Instruction value, Set<Instruction> captured) {
    if (captured.add(value) && Captures.isRecipe(value)) {
      value.operands.forEach(operand -> addCaptured(operand, captured));
    }
  }

  private boolean isNeeded(Instruction call, Aliases aliases, boolean isCaptured) {
    Set<Callees.Trait> traits = callees.traits(call.code);
    boolean givesRecipe = isCaptured && !kinds.isPlain(call.type) && !kinds.holdsArrays(call.type);
    return call.owner().equals(ArrayCalls.OWN_METHODS)
        || traits.contains(Callees.Trait.PARALLEL)
        || call.operands.stream().anyMatch(operand -> isWanted(operand, aliases))
        || givesRecipe
        || (aliases.isHandle(call)
            && (call.method().equals("<init>") || !traits.contains(Callees.Trait.ACTS)));
  }

  /** Whether a value may not be given to other host code. */
  private boolean isWanted(Instruction value, Aliases aliases) {
    return aliases.leadsToHandle(value)
        || Pipe.isStream(value.type)
        || (value.lambdaTarget() != null
            && callees.traits(value.code).contains(Callees.Trait.PARALLEL));
  }

  /** The body of the lambda that a call runs, if that lambda must not run as other host code. */
  private @Nullable MethodInsnNode bodyOf(Instruction call, Aliases aliases) {
    return call.opcode() == Opcodes.INVOKEINTERFACE
            && call.operand(0).lambdaTarget() != null
            && call.method().equals(((InvokeDynamicInsnNode) call.operand(0).code).name)
            && call.operands.stream().anyMatch(operand -> isWanted(operand, aliases))
        ? Captures.bodyOf(call.operand(0))
        : null;
  }

  /** The call has the access of the class that has made the lambda. */
  private static Instruction open(Instruction call, MethodInsnNode body, Cursor out) {
    Instruction lambda = call.operand(0);
    List<Instruction> operands = new ArrayList<>(lambda.operands);
    operands.addAll(call.operands.subList(1, call.operands.size()));
    Place place =
        new Place(
            lambda.place.method(),
            call.place.position(),
            call.place.hasSource(),
            call.place.caller());
    Instruction direct =
        out.add(new Instruction(body, Type.getReturnType(body.desc), operands, place));
    call.replaceBy(direct);
    return direct;
  }

  private static Instruction construct(Instruction call, Cursor out) {
    Instruction record = out.runtime("newRecord", call.type, out.constant(call.type));
    call.replaceBy(record);
    List<Instruction> operands = new ArrayList<>(call.operands);
    operands.add(0, record);
    return out.add(new Instruction(call.code, Type.VOID_TYPE, operands, call.place));
  }
}
