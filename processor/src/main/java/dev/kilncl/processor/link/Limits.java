package dev.kilncl.processor.link;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Program;

/** Refuses a specialised kernel that is more than every driver can build and run. */
public final class Limits {
  /** OpenCL promises 64 KiB of constant memory, and drivers need some of it. */
  public static final int MAX_TABLE_BYTES = 60 << 10;

  private static final int MAX_INLINED_SIZE = 100_000;

  /** With small groups, this is safe on the stacks of a CPU driver's threads. */
  private static final int MAX_PRIVATE_BYTES = 32 << 10;

  /** A group's 256 results must fit the 32 KiB of local memory that OpenCL promises. */
  private static final int MAX_RESULT_BYTES = 120;

  private Limits() {}

  static void check(LinkedKernel kernel) {
    require(
        kernel,
        kernel.total(Program::inlinedSize),
        MAX_INLINED_SIZE,
        "operations once its calls are expanded");
    require(
        kernel, kernel.total(Program::privateBytes), MAX_PRIVATE_BYTES, "bytes of local arrays");
    require(kernel, kernel.total(Program::tableBytes), MAX_TABLE_BYTES, "bytes of tables");
    require(kernel, kernel.declaration().result().bytes(), MAX_RESULT_BYTES, "bytes in its result");
  }

  private static void require(LinkedKernel kernel, long amount, int limit, String what) {
    if (amount > limit) {
      String text = "This kernel has over " + limit + " " + what;
      throw new Refusal(Code.TOO_LARGE, text, kernel.declaration().position());
    }
  }
}
