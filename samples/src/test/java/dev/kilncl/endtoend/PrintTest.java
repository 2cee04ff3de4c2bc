package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

class PrintTest {
  private static String printed(Runnable action) {
    PrintStream original = System.out;
    var bytes = new ByteArrayOutputStream();
    System.setOut(new PrintStream(bytes, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setOut(original);
    }
    return bytes.toString(UTF_8);
  }

  @Kernel
  static void report(@Index int i, long wide, float single, double real) {
    System.out.println("100% \"größe\" %d\\");
    System.out.println();
    System.out.print(single);
    System.out.print(' ');
    System.out.println(real);
    System.out.println(
        "wide " + wide + ", " + (char) wide + (wide < 0) + (byte) wide + "% " + single);
    record Place(int x, float y) {}
    System.out.println("at " + new Place(i, single));
    System.out.println(1 + i + " then " + i + 1);
    System.out.printf("%5d|%-8.3f|%e|%b|%c|%%%n", i++, single, real, i++ > 0, 'é');
    System.out.printf("%x %x %x %x %2$s%n", (byte) -i, (short) -i, -i, wide);
  }

  @OnEachBackend
  void textIsFormattedAsInJava(Backend backend) {
    var kernels = PrintTestLauncher.on(backend.context());
    long wide = Long.MIN_VALUE + 200;
    assertThat(printed(() -> kernels.report(1, wide, 0.1f, 1e-310)))
        .isEqualTo(printed(() -> report(0, wide, 0.1f, 1e-310)));
    assertThat(printed(() -> kernels.report(1, 65, Float.NaN, -0.0)))
        .isEqualTo(printed(() -> report(0, 65, Float.NaN, -0.0)));
  }

  @Kernel
  static void list(@Index int i, int[] values) {
    if (i % 3 == 0) {
      show(i, values[i]);
    }
  }

  private static void show(int i, int value) {
    System.out.println("at " + i + ": " + value);
  }

  @OnEachBackend
  void eachWorkItemPrintsWholeLinesOnce(Backend backend) {
    int[] values = Values.randomInts(1000);
    Call list = Call.of(this, "list").over(values.length).with(values);
    List<String> expected = printed(list::inLoop).lines().toList();
    assertThat(printed(() -> list.onJavaArrays(backend)).lines().toList())
        .containsExactlyElementsIn(expected);
    assertThat(printed(() -> list.onDeviceArrays(backend)).lines().toList())
        .containsExactlyElementsIn(expected);
  }

  @Kernel
  static void stumble(@Index int i, int divisor) {
    System.out.print("before");
    System.out.print("during " + 1 / divisor);
    System.out.print("after");
  }

  @OnEachBackend
  void whatPrecedesAFaultIsPrinted(Backend backend) {
    var kernels = PrintTestLauncher.on(backend.context());
    assertThat(printed(() -> assertThrows(ArithmeticException.class, () -> kernels.stumble(1, 0))))
        .isEqualTo("before");
  }
}
