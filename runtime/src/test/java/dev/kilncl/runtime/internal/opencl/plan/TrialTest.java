package dev.kilncl.runtime.internal.opencl.plan;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.internal.descriptor.Version;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Trials with made-up times. */
class TrialTest {
  private static final Version STRIPS =
      new Version("k", 0, 0, 64, 1, Version.Walk.STRIPS, null, false, List.of());

  private final List<Schedule> schedules =
      List.of(
          new Schedule(0, STRIPS, Sizes.of(1, 1)),
          new Schedule(0, STRIPS, Sizes.of(2, 1)),
          new Schedule(0, STRIPS, Sizes.of(3, 1)));
  private final List<Schedule> remembered = new ArrayList<>();
  private final List<Schedule> asked = new ArrayList<>();
  private boolean isBuilt = true;
  private final Trial trial =
      new Trial(schedules, schedule -> asked.add(schedule) && isBuilt, remembered::add);

  /** Returns how often each schedule was timed. */
  private int[] run(double... times) {
    int[] samples = new int[times.length];
    for (int launch = 0; launch < 100; launch++) {
      Trial.Candidate timed = trial.next();
      if (timed != null) {
        int which = timed.schedule.sizes().width() - 1;
        // A first launch may include a compilation.
        trial.record(timed, times[which] * (samples[which]++ == 0 ? 50 : 1));
      }
    }
    return samples;
  }

  @Test
  void theFirstLaunchesStartNoBuild() {
    assertThat(trial.next()).isNull();
    assertThat(trial.next()).isNull();
    assertThat(asked).isEmpty();
    assertThat(trial.best()).isEqualTo(schedules.get(0));
  }

  @Test
  void nothingIsTimedWhileABuildRuns() {
    isBuilt = false;

    assertThat(run(3, 2, 1)).isEqualTo(new int[3]);
    assertThat(trial.best()).isEqualTo(schedules.get(0));
    assertThat(remembered).isEmpty();
  }

  @Test
  void theFastestWinsAndASlowOneIsSoonGivenUp() {
    assertThat(run(10, 1.1, 1)).isEqualTo(new int[] {2, 4, 4});
    assertThat(remembered).containsExactly(schedules.get(2));
    assertThat(trial.winner()).isEqualTo(schedules.get(2));
  }

  @Test
  void aGainWithinTheNoiseChangesNothing() {
    run(1, 0.99, 2);

    assertThat(trial.winner()).isEqualTo(schedules.get(0));
  }

  @Test
  void timesThatNeverComeAreAskedForAgain() {
    for (int launch = 0; launch < 1000; launch++) {
      trial.next();
    }
    assertThat(trial.winner()).isNull();

    run(2, 1, 3);

    assertThat(trial.winner()).isEqualTo(schedules.get(1));
  }
}
