package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No {@code @Kernel} is ignored, also where javac's rounds or its lookups do not show it. */
final class UnseenKernelTest {
  @TempDir private Path folder;

  @Test
  void kernelsOfACompactSourceFileRun() throws IOException {
    Path jdk = OtherJdk.atLeast(25);
    Project project = new Project(folder);
    project.write(
        "Main.java",
        """
        import dev.kilncl.kernel.*;
        import dev.kilncl.runtime.*;

        record Span(int low, int high) {}

        record Other(int x) {}

        enum Sign { PLUS, MINUS }

        @Kernel
        static void fill(@Index int i, Sign sign, int[] a) {
          a[i] = sign == Sign.PLUS ? i : -10 / (2 - i);
        }

        @Kernel(combine = "hull")
        static Span span(@Index int i, Span[] spans) {
          return spans[i];
        }

        static Span hull(Span a, Span b) {
          return new Span(Math.min(a.low(), b.low()), Math.max(a.high(), b.high()));
        }

        static class Nested {
          @Kernel(reduce = Reduction.SUM)
          static long sum(@Index int i, int[] a) {
            return a[i];
          }
        }

        void main() {
          try (DeviceContext context = DeviceContext.open()) {
            MainLauncher kernels = MainLauncher.on(context);
            int[] a = new int[3];
            kernels.fill(3, Sign.PLUS, a);
            Span[] spans = {new Span(1, 2), new Span(-3, 0)};
            Span hull = kernels.span(2, spans);
            Span again = kernels.span(2, context.upload(spans));
            IO.println(Main_NestedLauncher.on(context).sum(3, a) + " " + hull + " " + again.low());
            try {
              kernels.fill(3, Sign.MINUS, a);
            } catch (ArithmeticException e) {
              IO.println(e.getStackTrace()[0]);
            }
            try {
              kernels.span(1, new Other[] {new Other(1)});
            } catch (IllegalArgumentException e) {
              IO.println(e.getMessage());
            }
          }
        }
        """);

    assertThat(project.compileWith(jdk)).isEqualTo(new Command.Result(0, ""));

    assertThat(project.outputs().get("Main.cl")).contains("kernel void span_");
    assertThat(project.run(jdk, "Main").lines())
        .containsExactly(
            "3 Span[low=-3, high=2] -3",
            "Main.fill(Main.java:12)",
            "spans is no Main$Span[] (in Main.span)")
        .inOrder();
  }

  @Test
  void kernelInALocalClassNeedsNoImportToBeFound() throws IOException {
    Project project = new Project(folder);
    project.write(
        "Plain.java",
        """
        class Plain {
          void m() {
            class Local {
              @dev.kilncl.kernel.Kernel
              static void k(@dev.kilncl.kernel.Index int i) {}
            }
          }
        }
        """);

    assertThat(project.compile().codes()).containsExactly("KILN002");
  }

  @Test
  void kernelThatJavacFindsOnItsSourcePathIsRefused() throws IOException {
    Path sources = Files.createDirectories(folder.resolve("other/demo"));
    Files.writeString(sources.resolve("Fill.java"), Sources.VALID_FILL);
    Project project = new Project(folder.resolve("app"));
    project.write("demo/App.java", "package demo; class App { Fill fill; }");

    Project.Outcome outcome =
        project.compile("-sourcepath", sources.getParent().toString(), "-implicit:class");

    assertThat(outcome.codes()).containsExactly("KILN035");
    assertThat(project.outputs()).doesNotContainKey("demo/Fill.class");
  }
}
