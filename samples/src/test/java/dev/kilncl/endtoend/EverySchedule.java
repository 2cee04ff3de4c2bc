package dev.kilncl.endtoend;

import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Has the launches of a class's kernels take each legal schedule in turn, whatever the device. */
final class EverySchedule implements BeforeAllCallback, AfterAllCallback {
  /** It is read at a kernel's first launch. */
  private static final String PROPERTY = "kiln.test.schedules";

  /** No kernel of a test has more. Each comparison makes two launches. */
  private static final int SCHEDULES = 10;

  @Override
  public void beforeAll(ExtensionContext context) {
    System.setProperty(PROPERTY, "true");
  }

  @Override
  public void afterAll(ExtensionContext context) {
    System.clearProperty(PROPERTY);
  }

  static void assertEveryScheduleMatches(Call call) {
    for (int turn = 0; turn < SCHEDULES; turn += 2) {
      call.assertMatchesJava(Backend.OPENCL);
    }
  }

  static void assertEveryScheduleFaults(Call call) {
    for (int turn = 0; turn < SCHEDULES; turn += 2) {
      call.assertFaultsLikeJava(Backend.OPENCL);
    }
  }
}
