package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.KilnException;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/**
 * On a device without doubles, 64-bit atomics or a fence, the right outcome of a kernel that needs
 * them is a refusal that names the kernel, the lack and a cure. On any other device a refusal fails
 * the test.
 */
final class Refusals implements TestExecutionExceptionHandler {
  /** Runs a part of a test, so that the parts after a refused one still run. */
  static void allow(Runnable part) {
    try {
      part.run();
    } catch (KilnException | AssertionError e) {
      if (!isDue(e)) {
        throw e;
      }
    }
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    if (!isDue(thrown)) {
      throw thrown;
    }
  }

  /** A test that expects a fault has the refusal as the cause of its failure. */
  private static boolean isDue(Throwable thrown) {
    Throwable cause = thrown instanceof AssertionError ? thrown.getCause() : thrown;
    if (!(cause instanceof KilnException refusal)) {
      return false;
    }
    Device device = Backend.OPENCL.device();
    String message = String.valueOf(refusal.getMessage());
    Map<String, Boolean> features =
        Map.of(
            "double precision", device.supportsDoubles(),
            "64-bit atomics", device.supportsLongAtomics(),
            "a fence between groups", device.supportsFence());
    String lacks = ", which " + device.name() + " lacks. ";
    if (features.entrySet().stream()
        .noneMatch(has -> !has.getValue() && message.contains(" needs " + has.getKey() + lacks))) {
      return false;
    }
    assertThat(message).matches("[\\w$]+\\.\\S+ needs .* Use .*, or choose another device\\.");
    return true;
  }
}
