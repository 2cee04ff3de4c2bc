package dev.kilncl.endtoend;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The devices that the tests run on. */
enum Backend {
  OPENCL,
  JVM;

  /**
   * The tag of the tests that {@code scripts/test} runs again on Intel's runtime and on Oclgrind.
   */
  static final String EVERY_DRIVER = "every-driver";

  /** The tag of the tests that take minutes on llvmpipe, which runs all the others. */
  static final String HEAVY = "heavy";

  private @Nullable DeviceContext shared;

  /** Fails where there is no OpenCL device: a skipped suite would look like a passing one. */
  Device device() {
    if (this == JVM) {
      return Device.jvm();
    }
    Device best = Device.best();
    if (best.isOpenCl()) {
      return best;
    }
    return Device.all().stream()
        .max(Comparator.comparing(Device::isGpu))
        .orElseThrow(() -> new AssertionError("These tests need an OpenCL driver, such as PoCL."));
  }

  /** One context for the whole run, so that each program is built once. Tests leave it open. */
  synchronized DeviceContext context() {
    if (shared == null) {
      shared = DeviceContext.open(device());
    }
    return shared;
  }
}
