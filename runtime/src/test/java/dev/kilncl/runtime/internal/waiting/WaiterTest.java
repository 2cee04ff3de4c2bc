package dev.kilncl.runtime.internal.waiting;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How late a wait ends, by a simulated clock. */
class WaiterTest {
  private static final long MILLISECOND = 1_000_000;

  /** A park ends at a tick, a sleep takes up to twice its time, and all else takes 10 us. */
  private static final class Simulation extends Scheduler {
    long now;
    long blocked;
    int sleeps;

    Simulation(long tickNanos) {
      super(tickNanos);
    }

    @Override
    long nanoTime() {
      now += 10_000;
      return now;
    }

    @Override
    void park(Object blocker, long nanos) {
      block(tickNanos == 0 ? nanos : Math.floorMod(-(now + nanos), tickNanos) + nanos);
    }

    @Override
    void sleepOneMillisecond() {
      sleeps++;
      block(2 * MILLISECOND);
    }

    @Override
    void yieldCore() {}

    private void block(long nanos) {
      now += nanos;
      blocked += nanos;
    }

    /** Returns by how much the wait outlasts the work. */
    long await(long workNanos, Waiter.Pace pace) {
      long end = now + workNanos;
      try (Waiter waiter = new Waiter(() -> "work", Deadline.NONE, this)) {
        while (now < end) {
          waiter.pause(pace);
        }
      }
      return now - end;
    }
  }

  @ParameterizedTest
  @EnumSource
  void onWindowsAWaitEndsSoonAfterItsWork(Waiter.Pace pace) {
    for (long work = MILLISECOND; work < 8000 * MILLISECOND; work += work / 8) {
      assertWithMessage("the delay after %s ns", work)
          .that(new Simulation(Scheduler.WINDOWS_TICK_NANOS).await(work, pace))
          .isLessThan(work / 7);
    }
  }

  @Test
  void onWindowsAWaitWithoutACoreToSpareIsLateByOneSleepAtMost() {
    List<Waiter> others = new ArrayList<>();
    try {
      for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
        others.add(new Waiter(() -> "other work", Deadline.NONE, new Simulation(0)));
        others.get(i).pause(Waiter.Pace.GPU);
      }
      Simulation windows = new Simulation(Scheduler.WINDOWS_TICK_NANOS);
      assertThat(windows.await(3 * MILLISECOND, Waiter.Pace.CPU)).isAtMost(2 * MILLISECOND);
      assertThat(windows.blocked).isGreaterThan(0);
    } finally {
      others.forEach(Waiter::close);
    }
  }

  @Test
  void onWindowsALongWaitLeavesTheCoreAndTheTimerAlone() {
    Simulation windows = new Simulation(Scheduler.WINDOWS_TICK_NANOS);
    windows.await(8000 * MILLISECOND, Waiter.Pace.CPU);
    assertThat(windows.blocked).isGreaterThan(7900 * MILLISECOND);
    assertThat(windows.sleeps).isAtMost(500);
  }

  @Test
  void elsewhereAWaitParksAfterTwoMilliseconds() {
    Simulation linux = new Simulation(0);
    assertThat(linux.await(10 * MILLISECOND, Waiter.Pace.CPU)).isLessThan(MILLISECOND / 5);
    assertThat(linux.blocked).isGreaterThan(5 * MILLISECOND);
    assertThat(linux.sleeps).isEqualTo(0);
  }

  @Test
  void aShortNapKeepsTheInterruptStatus() {
    Thread.currentThread().interrupt();
    new Scheduler(Scheduler.WINDOWS_TICK_NANOS).nap(this, 1);
    assertThat(Thread.interrupted()).isTrue();
  }
}
