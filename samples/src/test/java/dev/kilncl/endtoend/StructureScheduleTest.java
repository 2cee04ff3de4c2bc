package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A kernel on records of arrays or on nested arrays gets the schedules of one on flat arrays. */
@Tag(Backend.HEAVY)
final class StructureScheduleTest {
  record Matrix(int columns, int[] values) {
    int at(int row, int column) {
      return values[row * columns + column];
    }
  }

  @Kernel
  static void flat(@Index int row, @Index int column, int n, int[] a, int[] b, int[] c) {
    int sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * b[k * n + column];
    }
    c[row * n + column] = sum;
  }

  @Kernel
  static void records(@Index int row, @Index int column, Matrix a, Matrix b, Matrix c) {
    int sum = 0;
    for (int k = 0; k < a.columns(); k++) {
      sum += a.at(row, k) * b.at(k, column);
    }
    c.values()[row * c.columns() + column] = sum;
  }

  @Kernel
  static void nested(@Index int row, @Index int column, int[][] a, int[][] b, int[][] c) {
    int sum = 0;
    for (int k = 0; k < b.length; k++) {
      sum += a[row][k] * b[k][column];
    }
    c[row][column] = sum;
  }

  @Kernel
  static void flatSums(@Index int row, int n, int[] a, int[] x, int[] y) {
    int sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * x[k];
    }
    y[row] = sum;
  }

  @Kernel
  static void heldSums(@Index int row, int[][] a, int[] x, int[] y) {
    int[] own = a[row];
    int sum = 0;
    for (int k = 0; k < own.length; k++) {
      sum += own[k] * x[k];
    }
    y[row] = sum;
  }

  private static List<String> versions(String kernel) throws IOException {
    try (InputStream in =
        StructureScheduleTest.class.getResourceAsStream("StructureScheduleTest.kiln")) {
      String descriptor =
          new String(in.readAllBytes(), US_ASCII)
              .split("\nkernel " + kernel + "\\(", -1)[1]
              .split("\nkernel ", -1)[0];
      return Pattern.compile("version " + kernel + "_(\\w+)")
          .matcher(descriptor)
          .results()
          .map(found -> found.group(1))
          .toList();
    }
  }

  @Test
  void aProductHasTheSameVersionsInEachSpelling() throws IOException {
    assertThat(versions("flat")).contains("blocks");
    assertThat(versions("records")).isEqualTo(versions("flat"));
    assertThat(versions("nested")).isEqualTo(versions("flat"));
    assertThat(versions("heldSums")).isEqualTo(versions("flatSums"));
  }

  @OnEachBackend
  void theyAreRight(Backend backend) {
    int n = 200;
    Matrix a = new Matrix(n, Values.randomInts(n * n));
    Call.of(this, "records")
        .over(n, n)
        .with(a, a, new Matrix(n, new int[n * n]))
        .assertMatchesJava(backend);
    int[][] rows = StructureTest.rows(n, row -> n);
    Call.of(this, "nested").over(n, n).with(rows, rows, new int[n][n]).assertMatchesJava(backend);
    Call.of(this, "heldSums").over(n).with(rows, rows[1], new int[n]).assertMatchesJava(backend);
  }
}
