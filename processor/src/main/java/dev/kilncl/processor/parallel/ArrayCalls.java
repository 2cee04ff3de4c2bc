package dev.kilncl.processor.parallel;

import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Instruction;

/** Knows the calls on whole arrays that a program makes on the device. */
final class ArrayCalls {
  static final String ARRAYS = "java/util/Arrays";
  static final String OWN_METHODS = Cursor.STAND_INS + "ParallelMethods";

  private ArrayCalls() {}

  /** Whether it makes an array that only the device can hold. */
  static boolean isOwn(Instruction call) {
    return call.calls(Cursor.GENERIC, "newLike")
        || (call.owner().equals(Cursor.RUNTIME) && call.method().startsWith("new"));
  }

  /** Whether it copies its first operand, to its result or else to its third. */
  static boolean copies(Instruction call) {
    return call.calls("java/lang/System", "arraycopy")
        || (call.method().equals("clone") && call.owner().startsWith("["))
        || (call.calls(ARRAYS, "copyOf") && call.operands.size() == 2)
        || (call.calls(ARRAYS, "copyOfRange") && call.operands.size() == 3);
  }

  static boolean checksNull(Instruction call) {
    return call.calls("java/util/Objects", "requireNonNull");
  }

  /** Adds the check of a range that {@code Arrays} would make. */
  static void checkRange(
      Cursor out, Instruction array, Instruction from, Instruction to, boolean isStream) {
    out.call(
        Cursor.RUNTIME,
        "checkRange",
        "(IIIZ)V",
        out.length(array),
        from,
        to,
        out.constant(isStream ? 1 : 0));
  }
}
