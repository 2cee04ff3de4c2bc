package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNullElse;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.intrinsic.Intrinsics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/**
 * Looks for code anywhere in a top-level class, the host's included, through which a private array
 * could change. It follows the array into local variables, lambdas and the class's own methods.
 */
final class TableUses {
  /** The JDK's methods that only read an array of primitives, and keep no writable hold on it. */
  private static final Set<String> READERS =
      Set.of("binarySearch", "copyOf", "copyOfRange", "equals", "hashCode", "stream", "toString");

  /** A method, and for each slot of its parameters how many dimensions of the table it may hold. */
  private record Entry(MethodNode method, Map<Integer, Integer> dimensions) {}

  /** What may be the table or one of its rows. */
  private static final class Part extends BasicValue {
    final int dimensions;

    Part(int dimensions) {
      super(org.objectweb.asm.Type.getType("[".repeat(dimensions) + "I"));
      this.dimensions = dimensions;
    }
  }

  private final Scope scope;
  private final FieldNode field;
  private final Position at;
  private final ClassFile host;
  private final Set<Entry> seen = new HashSet<>();

  TableUses(Scope scope, FieldNode field, Position at) {
    this.scope = scope;
    this.field = field;
    this.at = at;
    this.host = scope.classFile(scope.owner.nestHost(), at);
  }

  /** Whether the table has a use that is not known to be harmless. */
  boolean canChange() {
    List<String> nest = new ArrayList<>(List.of(host.node.name));
    nest.addAll(requireNonNullElse(host.node.nestMembers, List.of()));
    for (String name : nest) {
      ClassFile owner = scope.classFile(name, at);
      for (MethodNode method : owner.node.methods) {
        if (mentions(method) && search(owner, method, Map.of())) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean mentions(MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (getsTable(instruction)) {
        return true;
      }
    }
    return false;
  }

  private boolean getsTable(AbstractInsnNode instruction) {
    return instruction instanceof FieldInsnNode use
        && use.getOpcode() == Opcodes.GETSTATIC
        && use.name.equals(field.name)
        && use.owner.equals(scope.owner.node.name);
  }

  private boolean search(ClassFile owner, MethodNode method, Map<Integer, Integer> dimensions) {
    if (!seen.add(new Entry(method, dimensions))) {
      return false;
    }
    Flow flow = new Flow(dimensions);
    try {
      new Analyzer<>(flow).analyze(owner.node.name, method);
    } catch (AnalyzerException e) {
      throw e.getCause() instanceof Refusal refusal ? refusal : Values.unusual(at);
    }
    return flow.canChange;
  }

  private static int dimensions(BasicValue value) {
    return value instanceof Part part ? part.dimensions : 0;
  }

  /** Carries the table through one method. */
  private final class Flow extends BasicInterpreter {
    private final Map<Integer, Integer> parameters;
    boolean canChange;

    Flow(Map<Integer, Integer> parameters) {
      super(Opcodes.ASM9);
      this.parameters = parameters;
    }

    private void forbid(BasicValue value) {
      canChange |= dimensions(value) > 0;
    }

    @Override
    public BasicValue newParameterValue(boolean hasThis, int slot, org.objectweb.asm.Type type) {
      return parameters.containsKey(slot) ? new Part(parameters.get(slot)) : newValue(type);
    }

    @Override
    public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
      return getsTable(instruction)
          ? new Part(field.desc.lastIndexOf('[') + 1)
          : super.newOperation(instruction);
    }

    @Override
    public @Nullable BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue value)
        throws AnalyzerException {
      int opcode = instruction.getOpcode();
      if (opcode == Opcodes.ARETURN || opcode == Opcodes.PUTSTATIC) {
        forbid(value);
      }
      return opcode == Opcodes.CHECKCAST ? value : super.unaryOperation(instruction, value);
    }

    @Override
    public @Nullable BasicValue binaryOperation(
        AbstractInsnNode instruction, BasicValue first, BasicValue second)
        throws AnalyzerException {
      if (instruction.getOpcode() == Opcodes.PUTFIELD) {
        forbid(second);
      }
      return instruction.getOpcode() == Opcodes.AALOAD && dimensions(first) > 1
          ? new Part(dimensions(first) - 1)
          : super.binaryOperation(instruction, first, second);
    }

    @Override
    public @Nullable BasicValue ternaryOperation(
        AbstractInsnNode instruction, BasicValue array, BasicValue index, BasicValue value) {
      forbid(array);
      forbid(value);
      return null;
    }

    @Override
    public @Nullable BasicValue naryOperation(
        AbstractInsnNode instruction, List<? extends BasicValue> values) throws AnalyzerException {
      Map<Integer, Integer> passed = new HashMap<>();
      int slot = 0;
      for (int i = 0; i < values.size(); i++) {
        int dimensions = dimensions(values.get(i));
        if (dimensions > 1 || (dimensions == 1 && !onlyReads(instruction, i))) {
          passed.put(slot, dimensions);
        }
        slot += values.get(i).getSize();
      }
      if (!passed.isEmpty() && !canChange) {
        Hierarchy.Method callee = ownCode(instruction);
        canChange = callee == null || search(callee.owner(), callee.node(), passed);
      }
      return super.naryOperation(instruction, values);
    }

    @Override
    public BasicValue merge(BasicValue first, BasicValue second) {
      int most = Math.max(dimensions(first), dimensions(second));
      return most == 0 ? super.merge(first, second) : most == dimensions(first) ? first : second;
    }

    /**
     * The method of this top-level class that an instruction certainly calls or makes a lambda of.
     */
    private Hierarchy.@Nullable Method ownCode(AbstractInsnNode instruction) {
      Handle lambda = Lambdas.target(instruction);
      MethodInsnNode call = instruction instanceof MethodInsnNode named ? named : null;
      String className = lambda != null ? lambda.getOwner() : call != null ? call.owner : "";
      if (!className.startsWith(host.node.name)) {
        return null;
      }
      String member =
          lambda != null
              ? lambda.getName() + lambda.getDesc()
              : call != null ? call.name + call.desc : "";
      ClassFile declaring = scope.classFile(className, at);
      MethodNode node = declaring.method(member);
      if (node == null
          || node.instructions.size() == 0
          || node.name.equals("<init>")
          || !(declaring.isFinal()
              || ClassFile.has(node.access, Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE))) {
        return null;
      } else if (!Lambdas.isBody(node)) {
        scope.dependOn(declaring, member);
      }
      return new Hierarchy.Method(declaring, node);
    }
  }

  private static boolean onlyReads(AbstractInsnNode instruction, int position) {
    return instruction instanceof MethodInsnNode call
        && ((call.owner.startsWith("[") && call.name.equals("clone"))
            || (call.owner.equals("java/util/Arrays") && READERS.contains(call.name))
            || (call.owner.equals("java/lang/System") && position == 0)
            || (Intrinsics.isApi(ClassFile.binaryName(call.owner))
                && call.name.startsWith("load")));
  }
}
