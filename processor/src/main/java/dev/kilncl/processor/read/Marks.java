package dev.kilncl.processor.read;

import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.source.Alignment;
import dev.kilncl.processor.source.Mark;
import dev.kilncl.processor.source.Mark.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Pairs a method's instructions with the expressions of its source. */
final class Marks {
  /** An instruction as a mark would describe it. An {@code iinc} is two. */
  private record Event(int index, Kind kind, String name, @Nullable Primitive type) {}

  private static final List<Primitive> NUMBERS =
      List.of(Primitive.INT, Primitive.LONG, Primitive.FLOAT, Primitive.DOUBLE);

  private Marks() {}

  /**
   * Returns the marks by the index of their instructions.
   *
   * @param lines the line of each instruction, or 0
   */
  static @Nullable Mark[] align(MethodNode method, int[] lines, List<Mark> marks) {
    List<Event> events = new ArrayList<>();
    boolean hasThis = !ClassFile.has(method.access, Opcodes.ACC_STATIC);
    int index = 0;
    for (AbstractInsnNode instruction : method.instructions) {
      if (!(hasThis && instruction instanceof VarInsnNode variable && variable.var == 0)) {
        describe(instruction, index, events);
      }
      index++;
    }
    int[] partners =
        Alignment.of(
            events.size(),
            marks.size(),
            (e, m) -> matches(events.get(e), lines[events.get(e).index()], marks.get(m)));
    @Nullable Mark[] aligned = new Mark[lines.length];
    for (int e = 0; e < partners.length; e++) {
      if (partners[e] >= 0) {
        aligned[events.get(e).index()] = marks.get(partners[e]);
      }
    }
    return aligned;
  }

  private static boolean matches(Event event, int line, Mark mark) {
    if (event.kind() != mark.kind() || (line > 0 && !mark.statement().spans(line))) {
      return false;
    } else if (event.kind() != Kind.LOAD && event.kind() != Kind.STORE) {
      return event.name().equals(mark.name());
    }
    Primitive type = mark.type() == Primitive.BOOLEAN ? Primitive.INT : mark.type();
    return event.type() == (type == null ? null : type.promoted());
  }

  private static void describe(AbstractInsnNode instruction, int index, List<Event> events) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof VarInsnNode) {
      boolean loads = Bytecode.isLoad(opcode);
      int sort = opcode - (loads ? Opcodes.ILOAD : Opcodes.ISTORE);
      Primitive type = sort < NUMBERS.size() ? NUMBERS.get(sort) : null;
      events.add(new Event(index, loads ? Kind.LOAD : Kind.STORE, "", type));
    } else if (instruction instanceof IincInsnNode) {
      events.add(new Event(index, Kind.LOAD, "", Primitive.INT));
      events.add(new Event(index, Kind.STORE, "", Primitive.INT));
    } else if (instruction instanceof FieldInsnNode field) {
      events.add(new Event(index, Kind.FIELD, field.name, null));
    } else if (instruction instanceof MethodInsnNode call) {
      events.add(new Event(index, Kind.CALL, call.name, null));
    } else if (opcode == Opcodes.ARRAYLENGTH) {
      events.add(new Event(index, Kind.FIELD, "length", null));
    } else {
      Kind kind = kind(instruction);
      if (kind != null) {
        events.add(new Event(index, kind, "", null));
      }
    }
  }

  private static @Nullable Kind kind(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (Bytecode.loadsElement(opcode)) {
      return Kind.LOAD_ELEMENT;
    } else if (Bytecode.storesElement(opcode)) {
      return Kind.STORE_ELEMENT;
    } else if (Bytecode.isReturn(opcode)) {
      return Kind.RETURN;
    } else if (Opcodes.IDIV <= opcode && opcode <= Opcodes.DREM) {
      return Kind.DIVIDE;
    }
    return switch (opcode) {
      case Opcodes.NEW -> Kind.NEW;
      case Opcodes.NEWARRAY, Opcodes.ANEWARRAY, Opcodes.MULTIANEWARRAY -> Kind.NEW_ARRAY;
      case Opcodes.INSTANCEOF -> Kind.INSTANCE_OF;
      case Opcodes.MONITORENTER -> Kind.LOCK;
      case Opcodes.ATHROW -> Kind.THROW;
      default -> Lambdas.target(instruction) == null ? null : Kind.LAMBDA;
    };
  }
}
