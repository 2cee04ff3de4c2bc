package dev.kilncl.processor.parallel;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Instruction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * A parallel stream, from its source up to its last stage.
 *
 * @param source a call of {@code range}, {@code rangeClosed} or what streams an array
 * @param calls those that lead from there to the terminal operation, in order
 */
record Pipe(Instruction source, List<Instruction> calls) {
  private static final String STREAMS = "java/util/stream/";
  private static final Set<String> SETTINGS = Set.of("parallel", "sequential", "unordered");
  private static final Set<String> STAGES =
      Set.of(
          "map",
          "mapToInt",
          "mapToLong",
          "mapToDouble",
          "mapToObj",
          "filter",
          "peek",
          "boxed",
          "asLongStream",
          "asDoubleStream");

  static boolean isStream(Type type) {
    return type.getSort() == Type.OBJECT && type.getInternalName().matches(STREAMS + "\\w*Stream");
  }

  /** Whether it calls a method of a stream. */
  static boolean isOnStream(Instruction call) {
    return call.opcode() == Opcodes.INVOKEINTERFACE && isStream(Type.getObjectType(call.owner()));
  }

  static boolean isSource(Instruction call) {
    return call.opcode() == Opcodes.INVOKESTATIC
        && isStream(call.type)
        && (call.calls(ArrayCalls.ARRAYS, "stream")
            || (call.owner().startsWith(STREAMS)
                && (call.method().startsWith("range")
                    || (call.method().equals("of")
                        && ((MethodInsnNode) call.code).desc.startsWith("([")))));
  }

  /** Returns null unless all of a terminal operation's stream is known, and it is parallel. */
  static @Nullable Pipe before(Instruction terminal) {
    if (!isOnStream(terminal) || isStream(terminal.type)) {
      return null;
    }
    List<Instruction> calls = new ArrayList<>();
    String mode = "";
    Instruction call = terminal.operand(0);
    for (; isOnStream(call); call = call.operand(0)) {
      calls.add(0, call);
      mode =
          mode.isEmpty() && !call.method().equals("unordered") && SETTINGS.contains(call.method())
              ? call.method()
              : mode;
    }
    return mode.equals("parallel") && isSource(call) ? new Pipe(call, calls) : null;
  }

  /** The calls that do something to the elements. */
  List<Instruction> stages() {
    List<Instruction> stages =
        calls.stream().filter(call -> !SETTINGS.contains(call.method())).toList();
    for (Instruction stage : stages) {
      if (!STAGES.contains(stage.method())) {
        throw unsupported(stage);
      }
    }
    return stages;
  }

  static Refusal unsupported(Instruction call) {
    return call.place.refusal(
        Code.STREAM, "A parallel stream's " + call.method() + " cannot run on a device");
  }

  boolean filters() {
    return calls.stream().anyMatch(call -> call.method().equals("filter"));
  }

  /** Returns null for a range. */
  @Nullable Instruction array() {
    return source.method().startsWith("range") ? null : source.operand(0);
  }

  /** The type of the elements that reach the terminal operation. */
  Type element() {
    Instruction array = array();
    Type type = array == null ? source.operand(0).type : Cursor.component(array.type);
    for (Instruction stage : stages()) {
      type = after(stage, type);
    }
    return type;
  }

  static Type after(Instruction stage, Type before) {
    return switch (stage.type.getInternalName().substring(STREAMS.length())) {
      case "IntStream" -> Type.INT_TYPE;
      case "LongStream" -> Type.LONG_TYPE;
      case "DoubleStream" -> Type.DOUBLE_TYPE;
      default ->
          stage.method().startsWith("map")
                  && stage.operand(1).code instanceof InvokeDynamicInsnNode site
              ? ((Type) site.bsmArgs[2]).getReturnType()
              : stage.method().equals("boxed") ? Instruction.OBJECT : before;
    };
  }
}
