package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.Grid;
import dev.kilncl.runtime.KilnException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A fault in one work-item is an exception, and the others never wait for it. */
@Tag(Backend.EVERY_DRIVER)
@Timeout(300)
class GroupFaultTest {
  @Kernel(group = 64)
  static void chase(WorkItem w, int rounds, int[] links, int[] out) {
    int[] shared = w.localInts(64);
    int at = w.globalId(0);
    for (int round = 0; round < rounds; round++) {
      shared[w.localId(0)] = links[at];
      w.barrier();
      at = shared[63 - w.localId(0)];
      w.barrier();
      // Off the array, a search that went on with zeros would never end.
      while (links[at] % 3 == 0) {
        at++;
      }
    }
    out[w.globalId(0)] = w.reduce(Reduction.SUM, 1000 / (at + 1));
  }

  @OnEachBackend
  void aFaultBetweenBarriersNamesItsWorkItemAndLine(Backend backend) {
    int[] links = new int[128];
    Arrays.fill(links, 1);
    int[] out = new int[128];
    kernels(backend).chase(Grid.items(128), 3, links, out);
    assertThat(out[127]).isEqualTo(64 * 500);

    links[70] = 500;
    Throwable fault =
        assertThrows(
            ArrayIndexOutOfBoundsException.class,
            () -> kernels(backend).chase(Grid.items(128), 3, links, out));
    assertThat(fault)
        .hasMessageThat()
        .isEqualTo(
            "Index 500 out of bounds for length 128 (in GroupFaultTest.chase at globalId(0) = 121)");
    assertThat(fault.getStackTrace()[0].getMethodName()).isEqualTo("chase");

    links[70] = 127;
    links[127] = 3;
    assertThat(
            assertThrows(
                ArrayIndexOutOfBoundsException.class,
                () -> kernels(backend).chase(Grid.items(128), 3, links, out)))
        .hasMessageThat()
        .startsWith("Index 128 out of bounds");
  }

  /** Its checkpoints share a function, which PoCL 3.1 leaves out of line. */
  @Kernel(group = 67)
  static void rounds(WorkItem w, int rounds, int at, int[] out) {
    int[] shared = w.localInts(67);
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
      shared[w.itemIndex()] = round + w.itemIndex();
      w.barrier();
      sum += shared[at];
      w.barrier();
    }
    out[w.globalId(0)] = sum;
    w.barrier();
    out[w.globalId(0)] += shared[at + 1];
    w.barrier();
  }

  @OnEachBackend
  void severalCheckpointsShareTheGroupsScratch(Backend backend) {
    int[] out = new int[134];
    kernels(backend).rounds(Grid.groups(2), 3, 10, out);
    assertThat(IntStream.of(out).distinct().toArray()).isEqualTo(new int[] {10 + 11 + 12 + 13});
    assertThrows(
        ArrayIndexOutOfBoundsException.class,
        () -> kernels(backend).rounds(Grid.groups(2), 3, 66, out));
  }

  @Kernel(group = 32)
  static void leaveEarly(WorkItem w, int n, int[] out) {
    if (w.globalId(0) >= n) {
      return;
    }
    w.barrier();
    out[w.globalId(0)] = 1;
  }

  @Kernel(group = 32)
  static void split(WorkItem w, int[] sides) {
    if (sides[w.localId(0)] == 0) {
      w.barrier();
    } else if (sides[w.localId(0)] == 1) {
      w.barrier();
    }
  }

  @OnEachBackend
  void aBarrierThatOnlySomeReachIsAnException(Backend backend) {
    int[] out = new int[64];
    kernels(backend).leaveEarly(Grid.groups(2), 32, out);
    assertThat(IntStream.of(out).sum()).isEqualTo(32);
    assertDisagrees(() -> kernels(backend).leaveEarly(Grid.groups(2), 40, out), "leaveEarly");

    kernels(backend).split(Grid.groups(1), new int[32]);
    for (int item : new int[] {0, 31}) {
      for (int side = 1; side <= 2; side++) {
        int[] sides = new int[32];
        sides[item] = side;
        assertDisagrees(() -> kernels(backend).split(Grid.groups(1), sides), "split");
      }
    }
  }

  /** The first to take a ticket faults before it publishes what all the others wait for. */
  @Kernel(group = 32)
  static void relay(WorkItem w, int divisor, int[] state, int[] out) {
    int turn = w.broadcast(w.localId(0) == 0 ? Atomics.add(state, 0, 1) : 0, 0);
    if (w.localId(0) == 0) {
      while (Atomics.get(state, 1) != turn) {
        continue;
      }
      Atomics.set(state, 1, turn + 1 / divisor);
    }
    w.barrier();
    out[w.globalId(0)] = turn;
  }

  @OnEachBackend
  void aGroupThatWaitsForAFaultedOneLeaves(Backend backend) {
    int[] state = new int[2];
    kernels(backend).relay(Grid.groups(6), 1, state, new int[192]);
    assertThat(state).isEqualTo(new int[] {6, 6});
    assertThrows(
        ArithmeticException.class,
        () -> kernels(backend).relay(Grid.groups(6), 0, new int[2], new int[192]));
  }

  @Kernel
  static void awaitFirst(@Index int i, int stride, int[] state) {
    if (i % stride != 0) {
      return;
    }
    if (Atomics.add(state, 0, 1) == 0) {
      throw new UnsupportedOperationException("first");
    }
    while (Atomics.get(state, 1) == 0) {
      continue;
    }
  }

  @OnEachBackend
  void anIndexThatWaitsForAFaultedOneLeaves(Backend backend) {
    assertThrows(
        UnsupportedOperationException.class,
        () -> kernels(backend).awaitFirst(20_000, stride(backend), new int[2]));
  }

  @Kernel
  static void countTries(@Index int i, int stride, int[] state) {
    if (i % stride != 0) {
      return;
    }
    if (Atomics.add(state, 0, 1) == 0) {
      throw new UnsupportedOperationException("first");
    }
    for (long tries = 0; tries < Long.MAX_VALUE; tries++) {
      if (Atomics.get(state, 1) != 0) {
        break;
      }
    }
  }

  @OnEachBackend
  void aWaitThatCountsItsTriesLeavesToo(Backend backend) {
    assertThrows(
        UnsupportedOperationException.class,
        () -> kernels(backend).countTries(20_000, stride(backend), new int[2]));
  }

  /** Where neighbours run in lockstep, one cannot report its fault while another spins. */
  private static int stride(Backend backend) {
    return backend.device().toString().contains("rusticl") ? 1024 : 1;
  }

  @Test
  void theJvmDeviceRefusesBarriersInAStaticInitializer() {
    assertThat(Initializer.REFUSAL)
        .hasMessageThat()
        .contains("cannot run it from a static initialiser");
  }

  private static final class Initializer {
    static final Throwable REFUSAL = refusal();
  }

  private static Throwable refusal() {
    return assertThrows(
        KilnException.class, () -> kernels(Backend.JVM).split(Grid.groups(1), new int[32]));
  }

  private static void assertDisagrees(Runnable launch, String kernel) {
    Throwable fault = assertThrows(IllegalStateException.class, launch::run);
    assertThat(fault)
        .hasMessageThat()
        .startsWith("Only some work-items of a group or sub-group reach a barrier");
    assertThat(fault.getStackTrace()[0].getMethodName()).isEqualTo(kernel);
  }

  private static GroupFaultTestLauncher kernels(Backend backend) {
    return GroupFaultTestLauncher.on(backend.context());
  }
}
