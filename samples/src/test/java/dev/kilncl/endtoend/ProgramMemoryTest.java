package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.KilnInterruptedException;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** However a program ends, it frees what it has made. Only a clean end changes Java arrays. */
@Tag(Backend.HEAVY)
final class ProgramMemoryTest {
  private static final int N = 50_000;

  private final DeviceContext context = DeviceContext.open(Backend.OPENCL.device());
  private final ProgramMemoryTestLauncher programs = ProgramMemoryTestLauncher.on(context);
  private final int[] a = new int[N];

  @Kernel
  static int rounds(int[] a, int count, int faulty, IntConsumer progress) {
    int total = 0;
    for (int round = 0; round < count; round++) {
      int shift = round == faulty ? 1 : 0;
      int[] old = a.clone();
      Arrays.parallelSetAll(a, i -> old[a.length - 1 - i + shift] + 1);
      total += Arrays.stream(a).parallel().max().orElse(0);
      progress.accept(total);
    }
    return total;
  }

  record Block(long a, long b, long c, long d, long e, long f, long g, long h) {}

  @Kernel
  static long huge(int[] a, int length) {
    Arrays.parallelSetAll(a, i -> i);
    Block[] blocks = new Block[length];
    Arrays.parallelSetAll(blocks, i -> new Block(a[0], 0, 0, 0, 0, 0, 0, 0));
    return blocks[0].a;
  }

  @AfterEach
  void nothingIsLeft() {
    try (context) {
      context.finish();
      assertThat(context.stats().deviceBytes()).isEqualTo(0);
    }
  }

  @Test
  void aLoopNeedsTheMemoryOfOneRoundAndCopiesOnce() {
    long bytes = (long) Integer.BYTES * N;
    // Through the test's own fields the callback could reach the array.
    DeviceContext own = context;
    IntConsumer check = total -> assertThat(own.stats().deviceBytes()).isLessThan(4 * bytes);

    assertThat(programs.rounds(a, 100, -1, check)).isEqualTo(5050);

    assertThat(a[N - 1]).isEqualTo(100);
    assertThat(context.stats().bytesUploaded()).isEqualTo(bytes);
    assertThat(context.stats().bytesDownloaded()).isLessThan(bytes + bytes / 10);
  }

  @Test
  void afterAFault() {
    assertThrows(ArrayIndexOutOfBoundsException.class, () -> programs.rounds(a, 9, 5, total -> {}));

    assertThat(a).isEqualTo(new int[N]);
  }

  @Test
  void afterAnExceptionOfTheHost() {
    assertThrows(
        ArithmeticException.class,
        () -> programs.rounds(a, 9, -1, total -> Math.multiplyExact(total, 1 << 28)));

    assertThat(a).isEqualTo(new int[N]);
  }

  @Test
  void afterAnInterrupt() {
    assertThrows(
        KilnInterruptedException.class,
        () ->
            programs.rounds(a, Integer.MAX_VALUE, -1, total -> Thread.currentThread().interrupt()));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(a).isEqualTo(new int[N]);
  }

  @Test
  void onAFullDevice() {
    assertThat(assertThrows(KilnException.class, () -> programs.huge(a, Integer.MAX_VALUE - 9)))
        .hasMessageThat()
        .contains("bytes");

    assertThat(a).isEqualTo(new int[N]);
  }
}
