package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.RawOpenCl.assertCounts;
import static dev.kilncl.runtime.RawOpenCl.release;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.ChildCases.Case;
import dev.kilncl.runtime.JoclInterop.Loan;
import java.util.List;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_mem;

/** Other code may use what Kiln lends it, until the loan ends. */
final class LoanCases {
  private static final DeviceContext CONTEXT = DeviceContext.open(Children.openCl());
  private static final FixtureLauncher KERNELS = new FixtureLauncher(CONTEXT);

  private LoanCases() {}

  @Case
  static void theBorrowerSeesEarlierLaunchesAndLaterUsesSeeItsCommands() {
    try (DeviceQueue queue = CONTEXT.newQueue();
        DeviceInts array = CONTEXT.upload(new int[] {1, 2, 3, 4, 5});
        DeviceInts slice = array.slice(1, 4)) {
      KERNELS.increment(5, array, array);
      try (Loan loan = JoclInterop.lend(queue, slice)) {
        assertThat(loan.byteOffset(slice)).isEqualTo(4);
        assertThat(RawOpenCl.read(loan.queue(), loan.buffer(slice), 4, 3))
            .isEqualTo(new int[] {3, 4, 5});
        RawOpenCl.delay(loan.context(), loan.queue());
        RawOpenCl.fill(loan.queue(), loan.buffer(slice), 4, 3, 10);
      }
      KERNELS.increment(5, array, array);
      assertThat(array.download()).isEqualTo(new int[] {3, 11, 11, 11, 7});
    }
  }

  @Case
  static void aLoanLeavesTheCountsAsTheyWere() {
    try (DeviceInts array = CONTEXT.ints(4);
        Loan outer = JoclInterop.lend(CONTEXT, array)) {
      cl_mem buffer = outer.buffer(array);
      cl_command_queue queue = outer.queue();
      CONTEXT.finish();
      int before = RawOpenCl.count(buffer);
      Loan inner = JoclInterop.lend(CONTEXT, array, array);
      assertThat(inner.queue()).isEqualTo(queue);
      inner.close();
      inner.close();
      Eventually.assertEquals("the count", true, () -> RawOpenCl.count(buffer) <= before);
      assertThat(RawOpenCl.read(queue, buffer, 0, 4)).isEqualTo(new int[4]);
    }
  }

  @Case
  static void aLoanOutlivesItsArrayWhoseMemoryServesNoOther() {
    DeviceInts array = CONTEXT.upload(new int[] {1, 2, 3, 4});
    cl_mem buffer;
    try (Loan loan = JoclInterop.lend(CONTEXT, array)) {
      array.close();
      buffer = loan.buffer(array);
      RawOpenCl.check(CL.clRetainMemObject(buffer));
      assertThat(RawOpenCl.read(loan.queue(), buffer, 0, 2)).isEqualTo(new int[] {1, 2});
    }
    CONTEXT.finish();
    try (DeviceInts next = CONTEXT.upload(new int[] {9, 9, 9, 9});
        Loan loan = JoclInterop.lend(CONTEXT, next)) {
      assertThat(RawOpenCl.read(loan.queue(), buffer, 0, 2)).isEqualTo(new int[] {1, 2});
    }
    CONTEXT.finish();
    RawOpenCl.releaseLast(buffer);
  }

  @Case
  static void aLoanOutlivesItsQueueAndItsContext() {
    DeviceContext context = DeviceContext.open(CONTEXT.device());
    DeviceQueue queue = context.newQueue();
    DeviceInts array = context.upload(new int[] {1, 2});
    cl_context raw;
    try (Loan loan = JoclInterop.lend(queue, array)) {
      queue.close();
      context.close();
      array.close();
      RawOpenCl.fill(loan.queue(), loan.buffer(array), 0, 1, 8);
      assertThat(RawOpenCl.read(loan.queue(), loan.buffer(array), 0, 2))
          .isEqualTo(new int[] {8, 2});
      raw = loan.context();
      RawOpenCl.check(CL.clRetainContext(raw));
    }
    assertCounts(List.of(1), raw);
    release(raw);
  }

  @Case
  static void aLentBufferThatIsAdoptedIsTheSameArray() {
    try (DeviceInts array = CONTEXT.upload(new int[] {1, 2});
        Loan loan = JoclInterop.lend(CONTEXT, array);
        DeviceInts twin = JoclInterop.adopt(CONTEXT, loan.buffer(array), DeviceInts.class, 2)) {
      KERNELS.divide(2, array, twin);
      assertThat(array.download()).isEqualTo(new int[] {100, 50});
    }
  }

  @Case
  static void lendingAMarkedArrayThrowsItsFaultAndKeepsNothing() {
    long before = CONTEXT.stats().deviceBytes();
    try (DeviceInts sound = CONTEXT.ints(2);
        DeviceInts marked = CONTEXT.ints(2)) {
      KERNELS.divide(2, sound, marked);
      assertThrows(ArithmeticException.class, () -> JoclInterop.lend(CONTEXT, sound, marked));
      JoclInterop.lend(CONTEXT, marked).close();
    }
    assertThat(CONTEXT.stats().deviceBytes()).isEqualTo(before);
  }
}
