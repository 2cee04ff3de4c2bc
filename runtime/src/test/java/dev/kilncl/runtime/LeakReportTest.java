package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.internal.memory.Ownership;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeakReportTest {
  @TempDir private Path folder;

  @Test
  void eachLeakedHandleIsReportedOnceWithThePlaceThatMadeIt() throws Exception {
    String log = new ChildJvm(folder, Leaker.class).options("-Dkiln.debug.leaks=true").run().err();
    for (String kind : List.of("DeviceContext", "DeviceQueue", "DeviceInts", "Loan")) {
      assertThat(log).containsMatch(report(kind + " was dropped", "dropOneOfEach"));
    }
    assertThat(log).containsMatch(report("DeviceFloats is still open at exit", "leaveOpen"));
    assertThat(log.lines().filter(line -> line.endsWith("was made here")).count()).isEqualTo(5);
  }

  @Test
  void nothingIsReportedUnasked() throws Exception {
    assertThat(new ChildJvm(folder, Leaker.class).run().err()).isEmpty();
  }

  private static String report(String headline, String method) {
    return headline + ".*\\R.*was made here\\R(\\tat .*\\R)*\\tat .*Leaker\\." + method;
  }

  static final class Leaker {
    private Leaker() {}

    public static void main(String[] arguments) {
      try (DeviceContext context = DeviceContext.open(Children.openCl())) {
        context.longs(1).close();
        context.newQueue().close();
        dropOneOfEach(context);
        Ownership.collect();
        Children.atExit(keeping(leaveOpen(context)));
      }
    }

    private static void dropOneOfEach(DeviceContext context) {
      JoclInterop.lend(context.retain().newQueue(), context.ints(1));
    }

    private static DeviceFloats leaveOpen(DeviceContext context) {
      return context.floats(1);
    }

    private static Runnable keeping(Object handle) {
      return () -> Reference.reachabilityFence(handle);
    }
  }
}
