package dev.kilncl.processor.host;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.read.Classes;
import dev.kilncl.processor.read.StandIns;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;

/** Adds instructions to a list, all from one place and with the same handlers. */
public record Cursor(List<Instruction> out, Place place, List<Instruction.Handler> handlers) {
  /** The runtime's class that host code calls. Its object is no operand. */
  public static final String RUNTIME = "dev/kilncl/runtime/launch/ProgramCall";

  public static final String STAND_INS = StandIns.PACKAGE.replace('.', '/');
  public static final String GENERIC = STAND_INS + "Generic";
  public static final Type CELL = Type.getType(long[].class);

  public static Type component(Type array) {
    return Type.getType(array.getDescriptor().substring(1));
  }

  public static Type arrayOf(Type element) {
    return Type.getType("[" + element.getDescriptor());
  }

  /** Adds one as it is. */
  public Instruction keep(Instruction instruction) {
    out.add(instruction);
    return instruction;
  }

  public Instruction add(Instruction instruction) {
    instruction.handlers = instruction.canThrow() ? handlers : List.of();
    return keep(instruction);
  }

  public Instruction add(Instruction.Kind kind, Type type, Instruction... operands) {
    return add(new Instruction(kind, type, List.of(operands), place));
  }

  public Instruction add(AbstractInsnNode code, Type type, Instruction... operands) {
    return add(new Instruction(code, type, List.of(operands), place));
  }

  public Instruction add(int opcode, Type type, Instruction... operands) {
    return add(new InsnNode(opcode), type, operands);
  }

  /** Takes the opcode for {@code int}s, and gives the type of the first operand. */
  public Instruction apply(int opcode, Instruction a, Instruction b) {
    return add(a.type.getOpcode(opcode), a.type, a, b);
  }

  /** Takes a number, a string or a class. */
  public Instruction constant(Object value) {
    return add(new LdcInsnNode(value), typeOf(value));
  }

  static Type typeOf(Object constant) {
    if (constant instanceof Number) {
      return Type.getType(MethodType.methodType(constant.getClass()).unwrap().returnType());
    }
    return constant instanceof String ? Type.getType(String.class) : Instruction.OBJECT;
  }

  public Instruction call(String owner, String name, String descriptor, Instruction... operands) {
    return add(
        new MethodInsnNode(
            Opcodes.INVOKESTATIC,
            owner,
            name,
            descriptor,
            owner.matches("java/util/(stream|function)/.*")),
        Type.getReturnType(descriptor),
        operands);
  }

  /** Calls a method of the runtime, whose parameters have the operands' erased types. */
  public Instruction runtime(String name, Type result, Instruction... operands) {
    Type[] parameters =
        Stream.of(operands)
            .map(each -> each.constant() instanceof String ? each.type : erase(each.type))
            .toArray(Type[]::new);
    return add(
        new MethodInsnNode(
            Opcodes.INVOKEVIRTUAL,
            RUNTIME,
            name,
            Type.getMethodDescriptor(erase(result), parameters)),
        result,
        operands);
  }

  public static Type erase(Type type) {
    return type.getSort() >= Type.ARRAY ? Instruction.OBJECT : type;
  }

  public Instruction length(Instruction array) {
    return add(Opcodes.ARRAYLENGTH, Type.INT_TYPE, array);
  }

  public Instruction load(Instruction array, Instruction index) {
    Type element = component(array.type);
    return add(element.getOpcode(Opcodes.IALOAD), element, array, index);
  }

  public Instruction store(Instruction array, Instruction index, Instruction value) {
    return add(
        component(array.type).getOpcode(Opcodes.IASTORE), Type.VOID_TYPE, array, index, value);
  }

  /** Makes an array of a length. */
  public Instruction newArray(Type element, Instruction length) {
    return add(
        new MultiANewArrayInsnNode(arrayOf(element).getDescriptor(), 1), arrayOf(element), length);
  }

  /** Makes an {@code int[]} or an {@code Object[]} of some values, which it boxes if need be. */
  public Instruction pack(Type element, List<Instruction> values) {
    Instruction array = newArray(element, constant(values.size()));
    for (int i = 0; i < values.size(); i++) {
      store(
          array,
          constant(i),
          element.equals(Type.INT_TYPE) ? values.get(i) : box(values.get(i), values.get(i).type));
    }
    return array;
  }

  /** Takes the type that Java gives the value, which may be below {@code int}. */
  public Instruction box(Instruction value, Type type) {
    return value.isReference()
        ? value
        : call(boxOf(type), "valueOf", "(" + type + ")L" + boxOf(type) + ";", value);
  }

  public Instruction unbox(Instruction value, Type type) {
    return add(
        new MethodInsnNode(
            Opcodes.INVOKEVIRTUAL, boxOf(type), type.getClassName() + "Value", "()" + type),
        type,
        value);
  }

  private static String boxOf(Type primitive) {
    return Classes.box(requireNonNull(Classes.primitive(primitive.getDescriptor())))
        .replace('.', '/');
  }

  /** Converts between {@code int}, {@code long} and {@code double} as a cast does. */
  public Instruction convert(Instruction value, Type type) {
    return switch (value.type.getDescriptor() + type.getDescriptor()) {
      case "IJ" -> add(Opcodes.I2L, type, value);
      case "ID" -> add(Opcodes.I2D, type, value);
      case "JI" -> add(Opcodes.L2I, type, value);
      case "JD" -> add(Opcodes.L2D, type, value);
      default -> value;
    };
  }

  /** Gives a primitive's bits as a {@code long}. */
  public Instruction toBits(Instruction value) {
    return switch (value.type.getSort()) {
      case Type.DOUBLE -> call("java/lang/Double", "doubleToRawLongBits", "(D)J", value);
      case Type.FLOAT -> toBits(call("java/lang/Float", "floatToRawIntBits", "(F)I", value));
      default -> convert(value, Type.LONG_TYPE);
    };
  }

  public Instruction fromBits(Instruction bits, Type type) {
    return switch (type.getSort()) {
      case Type.DOUBLE -> call("java/lang/Double", "longBitsToDouble", "(J)D", bits);
      case Type.FLOAT ->
          call("java/lang/Float", "intBitsToFloat", "(I)F", convert(bits, Type.INT_TYPE));
      default -> convert(bits, type);
    };
  }

  /** Says for the profile that the host may wait here, and for what. */
  public Instruction waitFor(String reason) {
    return constant("wait at " + place.describe() + " " + reason);
  }

  public void jump(Block target, List<Instruction> arguments) {
    Instruction jump =
        new Instruction(new JumpInsnNode(Opcodes.GOTO, null), Type.VOID_TYPE, List.of(), place);
    jump.edges.add(new Edge(target, arguments));
    keep(jump);
  }
}
