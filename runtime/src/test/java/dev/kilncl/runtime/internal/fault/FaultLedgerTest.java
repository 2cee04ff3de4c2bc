package dev.kilncl.runtime.internal.fault;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The limit only tells linear work, which takes a second, from quadratic, which takes hours. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FaultLedgerTest {
  private static final int MANY = 300_000;

  private final FaultLedger ledger = new FaultLedger();
  private final Arena arena = new Arena();
  private final Footprint.Queue queue = () -> false;

  @Test
  void launchesBehindAFaultCostNoMoreAsTheyPileUp() {
    Span spoilt = array(1);
    Span whole = array(MANY);
    launch(List.of(), List.of(spoilt), fault());
    Span last = spoilt;
    for (int k = 0; k < MANY; k++) {
      last = array(1);
      launch(List.of(spoilt), List.of(last, whole.slice(k, k + 1)), null);
    }
    List<Span> read = List.of(last);
    assertThrows(ArithmeticException.class, () -> ledger.throwIfMarked(read, null));
    assertThat(ledger.isEmpty()).isTrue();
  }

  @Test
  void aLoopThatFaultsAndNeverLooksKeepsFewFaults() {
    Span status = array(1);
    List<WeakReference<Throwable>> all = new ArrayList<>();
    for (int k = 0; k < MANY; k++) {
      Span out = array(1);
      Fault fault = fault();
      all.add(new WeakReference<>(fault.exception()));
      launch(List.of(status), List.of(status, out), fault);
      out.storage.release();
    }
    System.gc();
    assertThat(all.stream().filter(each -> !each.refersTo(null)).count()).isLessThan(1000);
    assertThrows(ArithmeticException.class, ledger::throwAny);
  }

  @Test
  void aMarkCoversJustItsElements() {
    Span whole = array(10);
    launch(List.of(), List.of(whole.slice(2, 6)), fault());
    launch(List.of(), List.of(whole.slice(4, 8)), fault());
    ledger.throwIfMarked(List.of(whole.slice(0, 2), whole.slice(8, 10), whole.slice(5, 5)), null);
    for (Span span : List.of(whole.slice(3, 4), whole.slice(5, 6))) {
      Throwable fault =
          assertThrows(ArithmeticException.class, () -> ledger.throwIfMarked(List.of(span), null));
      assertThat(fault.getSuppressed()).isEmpty();
    }
    assertThat(ledger.isEmpty()).isTrue();
  }

  @Test
  void aResultThrowsWhileAnyOfItsManyCausesIsUnseen() {
    Span result = array(1);
    List<Span> inputs = new ArrayList<>();
    for (int k = 0; k < 100; k++) {
      inputs.add(array(1));
      launch(List.of(), List.of(inputs.get(k)), fault());
      launch(List.of(inputs.get(k), result), List.of(result), null);
    }
    for (Span input : inputs.subList(1, inputs.size())) {
      assertThrows(ArithmeticException.class, () -> ledger.throwIfMarked(List.of(input), null));
    }
    assertThrows(ArithmeticException.class, () -> ledger.throwIfMarked(List.of(result), null));
    ledger.throwIfMarked(List.of(result), null);
    ledger.throwAny();
    assertThrows(ArithmeticException.class, () -> ledger.throwIfMarked(inputs, null));
    assertThat(ledger.isEmpty()).isTrue();
  }

  private void launch(List<Span> reads, List<Span> writes, Fault fault) {
    List<Span> all = new ArrayList<>(reads);
    all.addAll(writes);
    boolean[] read = new boolean[reads.size()];
    boolean[] written = new boolean[all.size()];
    Arrays.fill(read, true);
    Arrays.fill(written, reads.size(), all.size(), true);
    ledger.record(new Footprint(all.toArray(new Span[0]), read, written, queue, 1), fault);
    ledger.forgetClosedArrays();
  }

  private static Fault fault() {
    return Fault.unchanged(
        new ArithmeticException() {
          private static final long serialVersionUID = 1;

          @Override
          public synchronized Throwable fillInStackTrace() {
            return this;
          }
        });
  }

  private Span array(int length) {
    Storage storage =
        new Storage(arena, ElementType.INT, length) {
          @Override
          protected void write(Object host, int from, int offset, int count) {}

          @Override
          protected void read(Object host, int to, int offset, int count) {}

          @Override
          protected void dispose() {}
        };
    return new Span(storage, 0, length);
  }
}
