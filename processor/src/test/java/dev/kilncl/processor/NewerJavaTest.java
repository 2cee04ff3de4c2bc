package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a newer JDK compiles, or has in Java, gives the JVM's bits on a device. */
final class NewerJavaTest {
  @Test
  void patternsAndStrictMath(@TempDir Path folder) throws IOException {
    Path jdk = OtherJdk.atLeast(25);
    Project project = new Project(folder);
    project.write(
        "Main.java",
        """
        import dev.kilncl.kernel.*;
        import dev.kilncl.runtime.*;
        import java.util.Arrays;

        final class Main {
          sealed interface Term {}

          record Value(double x) implements Term {}

          record Sum(Term left, Term right) implements Term {}

          enum Unit implements Term { PI, E }

          static Term term(int seed, int levels) {
            return switch (seed % 5) {
              case 0 -> null;
              case 1 -> seed % 2 == 0 ? Unit.PI : Unit.E;
              case 2 -> new Value(seed - 50);
              default -> levels == 0 ? new Value(0) : new Sum(term(seed / 2, levels - 1), term(seed / 3, levels - 1));
            };
          }

          static double value(Term term) {
            return switch (term) {
              case null -> -1;
              case Unit.PI -> Math.PI;
              case Unit _ -> Math.E;
              case Value(double x) when x < 0 -> 2 * x;
              case Value(var x) -> x;
              case Sum(Value(double x), Value _) -> x + 0.5;
              case Sum(Term left, Term right) -> value(left) - value(right);
            };
          }

          static int size(Object any) {
            return switch (any) {
              case Integer n when n > 30 -> n;
              case Integer _ -> 1;
              case String text -> switch (text) { case "one" -> 7; default -> text.length(); };
              case int[] row -> row.length;
              default -> 0;
            };
          }

          @Kernel
          static void run(@Index int i, double[] out) {
            double x = (i - 50) * Math.scalb(1.1, i % 7 * (i % 40 == 0 ? 90 : 1) - 4);
            int at = 8 * i;
            out[at++] = value(term(i, 3));
            out[at++] = size(i % 4 == 0 ? (Object) i : i % 4 == 1 ? new int[i] : i % 8 == 2 ? "one" : "other");
            out[at++] = StrictMath.sin(x);
            out[at++] = StrictMath.tan(x);
            out[at++] = StrictMath.log(x);
            out[at++] = StrictMath.pow(Math.abs(x), 0.37);
            out[at++] = StrictMath.atan2(x, i);
            out[at] = StrictMath.tanh(x);
          }

          public static void main(String[] args) {
            double[] java = new double[8 * 200];
            double[] device = java.clone();
            for (int i = 0; i < 200; i++) {
              run(i, java);
            }
            try (var context = DeviceContext.open(Device.best())) {
              MainLauncher.on(context).run(200, device);
            }
            System.out.println("first difference: " + Arrays.mismatch(java, device)
                + ", on the JVM: " + Device.best().equals(Device.jvm()));
          }
        }
        """);

    assertThat(project.compileWith(jdk)).isEqualTo(new Command.Result(0, ""));
    assertThat(project.run(jdk, "Main", List.of()))
        .contains("first difference: -1, on the JVM: false");
  }
}
