package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.KilnException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** The refusals that are the right outcome on a device that lacks a feature. */
final class Refusals implements TestExecutionExceptionHandler {
  /** Runs the part of a test that is about arrays of doubles. */
  static void onDoubles(Rig rig, Runnable part) {
    try {
      part.run();
    } catch (KilnException e) {
      Device device = rig.context().device();
      if (device.supportsDoubles()) {
        throw e;
      }
      assertLacks(e, "double precision", device);
    }
  }

  /** Only these tests give the chained form to a device that lacks what it needs. */
  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    Device device = Rig.CHAINED.context().device();
    if (!(thrown instanceof KilnException refusal)
        || (device.supportsLongAtomics() && device.localMemoryBytes() >= 48 << 10)
        || !context.getDisplayName().equals(Rig.CHAINED.name())) {
      throw thrown;
    }
    assertThat(Form.of(device)).isNotEqualTo(Form.CHAINED);
    assertThat(refusal)
        .hasMessageThat()
        .containsMatch(" needs (64-bit atomics|\\d+ bytes of local memory), ");
  }

  private static void assertLacks(KilnException refusal, String feature, Device device) {
    assertThat(refusal)
        .hasMessageThat()
        .contains(" needs " + feature + ", which " + device.name() + " lacks. ");
  }
}
