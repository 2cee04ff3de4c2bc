package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.TestDevices.message;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NestedArrayTest {
  private static final int[] BIAS = {10};

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void rowsAreCopiedBackInPlace(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      // A transfer buffer ends inside a row.
      int rows = 1100;
      int columns = 1001;
      int[][][] cube = new int[2][rows][columns];
      int[][] expected = new int[rows][columns];
      for (int i = 0; i < rows * columns; i++) {
        cube[1][i / columns][i % columns] = i;
        expected[i / columns][i % columns] = i + 10;
      }
      int[][] out = new int[rows][columns];
      int[][] original = out.clone();
      new ValuesLauncher(context).layer(rows * columns, cube, out, BIAS);
      assertThat(Arrays.deepEquals(original, expected)).isTrue();
      assertThat(out[3]).isSameInstanceAs(original[3]);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void badRowsAreNamed(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      ValuesLauncher kernels = new ValuesLauncher(context);
      int[][][] cube = new int[2][2][2];
      assertThat(refusal(kernels, cube, new int[][] {{1, 2}, {3}}, BIAS))
          .startsWith("out[1] has length 1, but out[0] has length 2");
      assertThat(
              message(NullPointerException.class, () -> kernels.layer(1, cube, new int[2][], BIAS)))
          .isEqualTo("out[0] is null (in Values.layer)");
      cube[1][0] = new int[3];
      assertThat(refusal(kernels, cube, new int[2][2], BIAS)).startsWith("cube[1][0] has length 3");
      cube[1] = new int[1][2];
      assertThat(refusal(kernels, cube, new int[2][2], BIAS)).startsWith("cube[1] has length 1");
      int[][] huge = new int[1 << 15][];
      Arrays.fill(huge, new int[1 << 16]);
      assertThat(refusal(kernels, new int[0][][], huge, BIAS)).contains("more than 2^31 - 1");
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void onlyRowsThatAreNotWrittenMayBeShared(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      ValuesLauncher kernels = new ValuesLauncher(context);
      int[] row = {1, 2};
      int[][][] cube = {{row, row}};
      int[][] out = new int[2][2];
      kernels.layer(4, cube, out, row);
      assertThat(out).isEqualTo(new int[][] {{2, 3}, {2, 3}});
      assertThat(refusal(kernels, cube, new int[][] {out[0], out[0]}, BIAS))
          .startsWith("out[0] and out[1] are the same array");
      assertThat(refusal(kernels, cube, out, out[1])).startsWith("out[1] and bias are");
      assertThat(refusal(kernels, new int[][][] {out}, out, BIAS))
          .startsWith("out[0] and cube[0][0] are");
      int[] empty = {};
      kernels.layer(0, new int[3][0][], new int[][] {empty, empty}, empty);
    }
  }

  private static String refusal(ValuesLauncher kernels, int[][][] cube, int[][] out, int[] bias) {
    return message(IllegalArgumentException.class, () -> kernels.layer(1, cube, out, bias));
  }
}
