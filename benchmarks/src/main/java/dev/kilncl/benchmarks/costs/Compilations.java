package dev.kilncl.benchmarks.costs;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.Team;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times a new javac on a project of many methods, with Kiln's processor and without. */
final class Compilations {
  private static final int METHODS_IN_CLASS = 10;

  /** Each is formatted with the annotations of a kernel and an index, and with its own number. */
  private static final List<String> METHODS =
      List.of(
          """
          %1$s static void scale%3$d(%2$s int i, float a, float[] x, float[] y) {
            y[i] = a * x[i] + %3$d * y[i];
          }
          """,
          """
          %1$s static void multiply%3$d(%2$s int row, %2$s int column, int n, float[] a, float[] b, float[] c) {
            float sum = %3$d;
            for (int k = 0; k < n; k++) {
              sum += a[row * n + k] * b[k * n + column];
            }
            c[row * n + column] = sum;
          }
          """,
          """
          %1$s static void gather%3$d(%2$s int row, int[] starts, int[] columns, double[] x, double[] y) {
            for (int k = starts[row]; k < starts[row + 1]; k++) {
              y[row] += Math.sqrt(x[columns[k]]) / (%3$d + 1);
            }
          }
          """,
          """
          %1$s static void blur%3$d(%2$s int y, %2$s int x, int width, int height, int[] in, int[] out) {
            int sum = %3$d;
            for (int dy = -1; dy <= 1; dy++) {
              for (int dx = -1; dx <= 1; dx++) {
                sum += in[clamp(y + dy, height) * width + clamp(x + dx, width)];
              }
            }
            out[y * width + x] = sum / 9;
          }
          """);

  private Compilations() {}

  static Contest of(Bench bench, int methods, boolean areKernels) {
    Path sources = bench.newFolder();
    List<String> files = new ArrayList<>();
    for (int first = 0; first < methods; first += METHODS_IN_CLASS) {
      StringBuilder body = new StringBuilder();
      for (int m = first; m < first + METHODS_IN_CLASS; m++) {
        body.append(
            String.format(
                Locale.ROOT,
                METHODS.get(m % METHODS.size()),
                areKernels ? "@Kernel" : "",
                areKernels ? "@Index" : "",
                m));
      }
      try {
        files.add(
            Files.writeString(sources.resolve("Part" + first + ".java"), source(first, body))
                .toString());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new Contest(
        methods + (areKernels ? " kernels" : " methods"),
        contender(Team.KILN, bench, files, areKernels ? "Part0.cl" : "Part0.class"),
        contender(Team.JAVAC, bench, files, "Part0.class"));
  }

  private static String source(int number, CharSequence methods) {
    return String.format(
        Locale.ROOT,
        """
        import dev.kilncl.kernel.*;

        class Part%d {
          static int clamp(int value, int end) {
            return Math.min(Math.max(value, 0), end - 1);
          }
        %s}
        """,
        number,
        methods);
  }

  private static Contender contender(Team team, Bench bench, List<String> files, String expected) {
    Path output = bench.newFolder();
    List<String> arguments = new ArrayList<>(List.of("-d", output.toString()));
    arguments.addAll(
        team == Team.KILN
            ? List.of("-processor", "dev.kilncl.processor.KilnProcessor")
            : List.of("-proc:none"));
    arguments.addAll(files);
    Runnable javac = () -> Child.run(Map.of(), "com.sun.tools.javac.Main", arguments);
    return new Contender(team, () -> {}, javac, () -> Files.exists(output.resolve(expected)));
  }
}
