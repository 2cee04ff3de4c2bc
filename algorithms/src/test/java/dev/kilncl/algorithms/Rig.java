package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.internal.bridge.Workspace;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A form of the algorithms on a device. Tests run every form on the OpenCL device, whichever it
 * would get.
 */
enum Rig {
  CORES(Form.CORES),
  GROUPS(Form.GROUPS),
  CHAINED(Form.CHAINED),
  JVM(Form.CORES);

  /** The tag of the tests that {@code scripts/test-drivers} runs. */
  static final String EVERY_DRIVER = "every-driver";

  /** One for each device and the whole run, so that each program is built once. */
  private static final Map<Boolean, DeviceContext> CONTEXTS = new ConcurrentHashMap<>();

  final Form form;

  Rig(Form form) {
    this.form = form;
  }

  /** All, or those that {@code scripts/test-drivers} names for a further driver. */
  static Stream<Rig> chosen() {
    String names = System.getenv("KILN_TEST_RIGS");
    return names == null ? Stream.of(values()) : Stream.of(names.split(",", -1)).map(Rig::valueOf);
  }

  DeviceContext context() {
    return CONTEXTS.computeIfAbsent(
        this == JVM, isJvm -> DeviceContext.open(isJvm ? Device.jvm() : openCl()));
  }

  Algorithms algorithms() {
    return new Algorithms(Workspace.of(context()), form);
  }

  /** Oclgrind interprets every instruction, and so gets less work. */
  boolean isSimulated() {
    return context().device().name().contains("Oclgrind");
  }

  /** Each kernel takes llvmpipe seconds to compile, so it gets one type of element. */
  boolean isSlow() {
    return isSimulated() || context().device().name().contains("llvmpipe");
  }

  /**
   * Lengths round the sizes of vectors, sub-groups, spans and tiles. A GPU gets more tiles than it
   * runs at once.
   */
  int[] lengths(int pastOneTile) {
    if (isSimulated()) {
      return new int[] {form == Form.CORES ? 16_385 : pastOneTile};
    } else if (context().device().name().contains("llvmpipe")) {
      // Its barriers are slow.
      return new int[] {0, 1, 35, 5121, 16_385};
    }
    return new int[] {
      0,
      1,
      2,
      3,
      35,
      1024,
      4096,
      5120,
      5121,
      16_384,
      16_385,
      70_001,
      context().device().isGpu() ? 9_000_011 : 150_002
    };
  }

  private static Device openCl() {
    Device best = Device.best();
    assertWithMessage("These tests need an OpenCL driver, such as PoCL")
        .that(best.isOpenCl())
        .isTrue();
    return best;
  }
}
