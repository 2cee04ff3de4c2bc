package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Type;

/** Refuses a specialised kernel that is more than every driver can build and run. */
final class Limits {

  private static final int MAX_INLINED_SIZE = 100_000;

  /** With small groups, this is safe on the stacks of a CPU driver's threads. */
  static final int MAX_LOCAL_ARRAY_BYTES = 32 << 10;

  private static final int MAX_PRIVATE_BYTES = 256 << 10;

  /** OpenCL promises 1024, and an entry has some arguments of its own. */
  private static final int MAX_ARGUMENT_BYTES = 960;

  /** A group's 256 results must fit the 32 KiB of local memory that OpenCL promises. */
  private static final int MAX_RESULT_BYTES = 120;

  /** Far above what any device has, which the runtime checks. */
  private static final int MAX_SHARED_BYTES = 1 << 30;

  private Limits() {}

  static void check(LinkedKernel kernel) {
    require(
        kernel,
        kernel.total(Program::inlinedSize),
        MAX_INLINED_SIZE,
        "operations once its calls are expanded");
    require(
        kernel,
        kernel.total(Program::localArrayBytes),
        MAX_LOCAL_ARRAY_BYTES,
        "bytes of local arrays, objects and stack");
    require(
        kernel, kernel.total(Program::privateBytes), MAX_PRIVATE_BYTES, "bytes of large records");
    require(
        kernel,
        kernel.arguments().stream().mapToLong(Limits::argumentBytes).sum(),
        MAX_ARGUMENT_BYTES,
        "bytes of arguments");
    require(
        kernel,
        kernel.total(Program::sharedBytes),
        MAX_SHARED_BYTES,
        "bytes in the arrays that a group shares");
    require(kernel, kernel.total(Program::tableBytes), Program.MAX_TABLE_BYTES, "bytes of tables");
    require(kernel, kernel.declaration().result().bytes(), MAX_RESULT_BYTES, "bytes in its result");
  }

  /** An array takes a pointer, an offset, its lengths, and perhaps a pointer to its flags. */
  private static long argumentBytes(Type type) {
    return type instanceof ArrayType array
        ? 12 + 4L * array.depth() + (array.isTracked() ? 8 : 0)
        : type.bytes();
  }

  private static void require(LinkedKernel kernel, long amount, int limit, String what) {
    if (amount > limit) {
      String text = "This kernel has over " + limit + " " + what;
      throw new Refusal(Code.TOO_LARGE, text, kernel.declaration().position());
    }
  }
}
