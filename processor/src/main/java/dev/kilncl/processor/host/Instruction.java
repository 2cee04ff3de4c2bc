package dev.kilncl.processor.host;

import dev.kilncl.processor.read.Methods;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.Value;

/** One step of host code, and the value that it gives. Instructions are compared by identity. */
public final class Instruction implements Value {
  /** The type of {@code null}, and of a parameter whose arguments have not been looked at. */
  public static final Type NULL = Type.getObjectType("null");

  public static final Type OBJECT = Type.getType(Object.class);

  /** What an instruction is. */
  public enum Kind {
    /** The JVM's, on its operands in place of the stack. A constructor's call makes its object. */
    CODE,
    /** Of a block. */
    PARAMETER,
    /** The exception with which a handler starts. */
    CAUGHT,
    /** Gives its second operand if the first is not 0, and else its third. */
    SELECT,
    /** Runs a {@link Loop}. */
    LOOP,
    /** One of a loop's indices. */
    INDEX,
    /** The scalar whose bits are in an array of one {@code long}, which may be on the device. */
    CELL
  }

  /**
   * Where an exception goes.
   *
   * @param type the internal name of its class, or null for any
   */
  public record Handler(@Nullable String type, Edge edge) {}

  private static final AbstractInsnNode NONE = new InsnNode(Opcodes.NOP);

  public final Kind kind;
  public final AbstractInsnNode code;
  public final List<Instruction> operands;
  public final Place place;

  /** Integers below {@code int} count as that. */
  public Type type;

  /** Innermost first. */
  public List<Handler> handlers = List.of();

  /** For the last of a block: its targets, with the one that it falls through to last. */
  public final List<Edge> edges = new ArrayList<>();

  public @Nullable Loop loop;

  private @Nullable Instruction replacement;

  public Instruction(Kind kind, Type type, List<Instruction> operands, Place place) {
    this(kind, NONE, type, operands, place);
  }

  public Instruction(AbstractInsnNode code, Type type, List<Instruction> operands, Place place) {
    this(Kind.CODE, code, type, operands, place);
  }

  private Instruction(
      Kind kind, AbstractInsnNode code, Type type, List<Instruction> operands, Place place) {
    this.kind = kind;
    this.code = code;
    this.type = type.getSort() > Type.VOID && type.getSort() < Type.INT ? Type.INT_TYPE : type;
    this.operands = new ArrayList<>(operands);
    this.place = place;
  }

  /** The same on other operands. */
  public Instruction with(List<Instruction> newOperands) {
    return new Instruction(kind, code, type, newOperands, place);
  }

  public int opcode() {
    return code.getOpcode();
  }

  public Instruction operand(int number) {
    return operands.get(number);
  }

  /** The name of the method that it calls, or else the empty text. */
  public String method() {
    return code instanceof MethodInsnNode call ? call.name : "";
  }

  /** Likewise the internal name of that method's class. */
  public String owner() {
    return code instanceof MethodInsnNode call ? call.owner : "";
  }

  public boolean calls(String owner, String method) {
    return owner().equals(owner) && method().equals(method);
  }

  public @Nullable Handle lambdaTarget() {
    return Methods.lambdaTarget(code);
  }

  /** The number or the string that it gives, if it is a constant. */
  public @Nullable Object constant() {
    return code instanceof LdcInsnNode load
            && (load.cst instanceof Number || load.cst instanceof String)
        ? load.cst
        : null;
  }

  public boolean isReference() {
    return type.getSort() >= Type.ARRAY;
  }

  /** Whether it can be left out if nothing uses it. */
  public boolean isPure() {
    int opcode = opcode();
    return switch (kind) {
      case LOOP -> false;
      case CODE ->
          constant() != null
              || opcode == Opcodes.ACONST_NULL
              || lambdaTarget() != null
              || (isArithmetic() && !mayDivideByZero());
      default -> true;
    };
  }

  public boolean isArithmetic() {
    return opcode() >= Opcodes.IADD && opcode() <= Opcodes.DCMPG;
  }

  private boolean mayDivideByZero() {
    return List.of(Opcodes.IDIV, Opcodes.LDIV, Opcodes.IREM, Opcodes.LREM).contains(opcode())
        && !(operand(1).constant() instanceof Number divisor && divisor.longValue() != 0);
  }

  public boolean loadsElement() {
    return opcode() >= Opcodes.IALOAD && opcode() <= Opcodes.SALOAD;
  }

  public boolean storesElement() {
    return opcode() >= Opcodes.IASTORE && opcode() <= Opcodes.SASTORE;
  }

  public boolean returns() {
    return opcode() >= Opcodes.IRETURN && opcode() <= Opcodes.RETURN;
  }

  boolean canThrow() {
    return !isPure() && !returns() && !(code instanceof JumpInsnNode) && edges.isEmpty();
  }

  /** Its operands, and for a loop all that its steps take from the host. */
  public List<Instruction> inputs() {
    return loop == null
        ? operands
        : Stream.concat(operands.stream(), loop.inputs().stream()).toList();
  }

  /** Its edges, and those of its handlers. */
  public List<Edge> exits() {
    return handlers.isEmpty()
        ? edges
        : Stream.concat(edges.stream(), handlers.stream().map(Handler::edge)).toList();
  }

  /** Has its users take another value, from the next {@link Graph#tidy} on. */
  public void replaceBy(Instruction other) {
    replacement = other;
  }

  public Instruction current() {
    Instruction last = this;
    while (last.replacement != null) {
      last = last.replacement;
    }
    return last;
  }

  @Override
  public int getSize() {
    return type.getSize();
  }
}
