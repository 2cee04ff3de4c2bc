package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.Grid;
import org.junit.jupiter.api.Tag;

/** Work-items may take different ways to the same jump past a collective operation. */
@Tag(Backend.EVERY_DRIVER)
class GroupJumpTest {
  @Kernel(group = 4)
  static void arms(WorkItem w, int mode, int[] out) {
    int me = w.itemIndex();
    switch (mode) {
      case 0:
        out[me] = w.count(true);
        if (me < 2) {
          break;
        }
        out[me] += 10;
        break;
      default:
        out[me] = w.reduce(Reduction.SUM, me);
    }
  }

  @OnEachBackend
  void someMayLeaveACaseEarly(Backend backend) {
    int[] out = new int[4];
    kernels(backend).arms(Grid.groups(1), 0, out);
    assertThat(out).isEqualTo(new int[] {4, 4, 14, 14});
    kernels(backend).arms(Grid.groups(1), 1, out);
    assertThat(out).isEqualTo(new int[] {6, 6, 6, 6});
  }

  static int totalOrSide(WorkItem w, boolean wantsSide) {
    if (wantsSide) {
      if (w.itemIndex() % 2 == 0) {
        return -1;
      } else {
        return 1;
      }
    }
    return w.count(true);
  }

  @Kernel(group = 4)
  static void sides(WorkItem w, int[] out) {
    out[w.globalId(0)] = totalOrSide(w, w.groupId(0) == 0);
  }

  @OnEachBackend
  void aHelperMayReturnFromEitherBranch(Backend backend) {
    int[] out = new int[8];
    kernels(backend).sides(Grid.groups(2), out);
    assertThat(out).isEqualTo(new int[] {-1, 1, -1, 1, 4, 4, 4, 4});
  }

  /** Each work-item looks through a row of its own length, and all go on at a negative value. */
  @Kernel(group = 4)
  static void search(WorkItem w, int[] values, int[] out) {
    int me = w.itemIndex();
    rows:
    for (int row = 0; row < 2; row++) {
      int steps = 0;
      for (int k = 0; k <= me; k++) {
        if (values[4 * row + k] < 0) {
          continue rows;
        }
        steps++;
      }
      out[me] += w.inclusiveScan(Reduction.SUM, steps);
    }
    w.barrier();
  }

  @OnEachBackend
  void aLoopOfEachOnesOwnLengthMayHoldAJumpThatAllOrNoneTake(Backend backend) {
    int[] out = new int[4];
    kernels(backend).search(Grid.groups(1), new int[] {-1, 0, 0, 0, 0, 0, 0, 0}, out);
    assertThat(out).isEqualTo(new int[] {1, 3, 6, 10});

    int[] onlySome = {0, 0, 0, 0, 0, 0, -1, 0};
    assertThrows(
        IllegalStateException.class, () -> kernels(backend).search(Grid.groups(1), onlySome, out));
    assertThrows(
        ArrayIndexOutOfBoundsException.class,
        () -> kernels(backend).search(Grid.groups(1), new int[7], out));
  }

  private static GroupJumpTestLauncher kernels(Backend backend) {
    return GroupJumpTestLauncher.on(backend.context());
  }

  @Kernel(group = 4)
  static void afterEndlessLoop(WorkItem w, int[] out) {
    int round = 0;
    while (true) {
      if (round++ == 2) {
        break;
      }
      w.barrier();
    }
    int[] shared = w.localInts(4);
    if (w.localId(0) % 2 == 0) {
      shared[w.localId(0)] = round;
    } else {
      shared[w.localId(0)] = -round;
    }
    w.barrier();
    out[w.globalId(0)] = shared[3 - w.localId(0)];
  }

  @OnEachBackend
  void whatFollowsTheOnlyBreakIsNoPartOfTheLoop(Backend backend) {
    int[] out = new int[4];

    GroupJumpTestLauncher.on(backend.context()).afterEndlessLoop(Grid.items(4), out);

    assertThat(out).isEqualTo(new int[] {-3, 3, -3, 3});
  }
}
