package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Records that are awkward to hold on a device, or to bring back from one. */
class RecordTransferTest {
  /** Normalising what is already normalised changes the last bits of some vectors. */
  record Unit(float x, float y) {
    Unit {
      float length = FloatMath.sqrt(x * x + y * y);
      x /= length;
      y /= length;
    }
  }

  record Row(long a, long b, long c, long d, long e, long f, long g, long h) {}

  record Page(Row a, Row b, Row c, Row d, Row e, Row f, Row g, Row h) {}

  record Book(Page a, Page b, Page c, Page d, Page e, Page f, Page g, Page h) {}

  record Shelf(Book a, Book b, Book c) {}

  @Kernel
  static void normalise(@Index int i, Unit[] out) {
    out[i] = new Unit(i + 1, 3 * i + 7);
  }

  @Kernel
  static void swap(@Index int i, Shelf[] in, Shelf[] out) {
    Shelf first = in[0];
    Shelf second = in[1];
    for (int k = 0; k < i % 4; k++) {
      Shelf held = first;
      first = second;
      second = held;
    }
    out[i] = first;
  }

  @OnEachBackend
  void aConstructorDoesNotRunASecondTime(Backend backend) {
    Unit[] expected = new Unit[200];
    IntStream.range(0, expected.length).forEach(i -> normalise(i, expected));
    Unit[] actual = new Unit[expected.length];

    RecordTransferTestLauncher.on(backend.context()).normalise(actual.length, actual);

    assertThat(actual).isEqualTo(expected);
    assertThat(Arrays.stream(expected).anyMatch(u -> !u.equals(new Unit(u.x(), u.y())))).isTrue();
  }

  /** In full groups, these locals would overflow the stack of a CPU driver's thread. */
  @OnEachBackend
  @Tag(Backend.HEAVY)
  void largeLocalsAreSafe(Backend backend) {
    Shelf[] in = {shelf(1), shelf(2)};
    Shelf[] out = new Shelf[2048];

    RecordTransferTestLauncher.on(backend.context()).swap(out.length, in, out);

    assertThat(IntStream.range(0, out.length).allMatch(i -> out[i].equals(in[i % 2]))).isTrue();
  }

  private static Shelf shelf(long n) {
    Row row = new Row(n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7);
    Page page = new Page(row, row, row, row, row, row, row, row);
    Book book = new Book(page, page, page, page, page, page, page, page);
    return new Shelf(book, book, book);
  }
}
