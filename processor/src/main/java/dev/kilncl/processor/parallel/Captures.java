package dev.kilncl.processor.parallel;

import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.host.Loop;
import dev.kilncl.processor.read.MethodCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Gives each loop its own copy of what it computes from the values that it captures. */
final class Captures {
  private final Loop loop;
  private final Callees callees;
  private final Predicate<Instruction> isCopied;
  private final Map<Instruction, Instruction> copies = new HashMap<>();
  private final List<Instruction> steps = new ArrayList<>();

  private Captures(Loop loop, Callees callees, Predicate<Instruction> isCopied) {
    this.loop = loop;
    this.callees = callees;
    this.isCopied = isCopied;
  }

  /** Whether a value is a function or a stream, which a kernel can only make for itself. */
  static boolean isRecipe(Instruction value) {
    return value.lambdaTarget() != null
        || Pipe.isSource(value)
        || (Pipe.isOnStream(value) && Pipe.isStream(value.type))
        || (value.owner().matches("java/util/(Comparator|function/.*)")
            && value.type.getSort() == Type.OBJECT
            && value.type.getInternalName().matches("java/util/(Comparator|function/.*)"));
  }

  /**
   * The call of a lambda's body, if that takes and gives the primitives that its interface does.
   */
  static @Nullable MethodInsnNode bodyOf(Instruction lambda) {
    InvokeDynamicInsnNode site = (InvokeDynamicInsnNode) lambda.code;
    Handle target = Objects.requireNonNull(lambda.lambdaTarget());
    Type declared = (Type) site.bsmArgs[0];
    List<Type> given = new ArrayList<>(List.of(Type.getArgumentTypes(site.desc)));
    given.addAll(List.of(declared.getArgumentTypes()));
    List<Type> taken = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
    if (target.getTag() != Opcodes.H_INVOKESTATIC) {
      taken.add(0, Instruction.OBJECT);
    }
    if (declared.getReturnType().getSort() != Type.VOID) {
      given.add(declared.getReturnType());
      taken.add(Type.getReturnType(target.getDesc()));
    }
    return target.getTag() != Opcodes.H_NEWINVOKESPECIAL
            && given.stream()
                .map(Cursor::erase)
                .toList()
                .equals(taken.stream().map(Cursor::erase).toList())
        ? Callees.call(target)
        : null;
  }

  /** Takes the further values that a loop should compute itself. */
  static void run(Loop loop, Callees callees, Predicate<Instruction> isCopied) {
    Captures pass = new Captures(loop, callees, isCopied);
    loop.steps.forEach(step -> pass.copies.put(step, step));
    for (Instruction step : loop.steps) {
      pass.add(step);
    }
    loop.steps.clear();
    loop.steps.addAll(pass.steps);
  }

  private Instruction add(Instruction step) {
    name(step);
    step.operands.replaceAll(this::own);
    steps.add(step);
    return step;
  }

  private Instruction own(Instruction value) {
    Instruction copy = copies.get(value);
    if (copy == null) {
      copy = copy(value);
      copies.put(value, copy);
    }
    return copy;
  }

  private Instruction copy(Instruction value) {
    if (value.constant() == null
        && value.opcode() != Opcodes.ACONST_NULL
        && !isRecipe(value)
        && !isCopied.test(value)) {
      return value;
    } else if (value.kind != Instruction.Kind.CELL) {
      return add(value.with(value.operands));
    }
    Cursor out = new Cursor(steps, value.place, List.of());
    loop.names.putIfAbsent(value.operand(0), loop.names.getOrDefault(value, "scalar") + ".cell");
    return out.fromBits(out.load(value.operand(0), out.constant(0)), value.type);
  }

  /** The body of a lambda knows what the user calls its arguments. */
  private void name(Instruction step) {
    Handle target = step.lambdaTarget();
    MethodCode body = callees.exact(target == null ? step.code : Callees.call(target));
    List<String> names = body == null ? List.of() : body.parameterNames();
    for (int i = 0; i < Math.min(names.size(), step.operands.size()); i++) {
      loop.names.putIfAbsent(step.operand(i), names.get(i));
    }
  }
}
