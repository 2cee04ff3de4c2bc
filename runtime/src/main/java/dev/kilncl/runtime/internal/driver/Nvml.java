package dev.kilncl.runtime.internal.driver;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Asks the library behind {@code nvidia-smi} how it numbers the GPUs. OpenCL cannot tell: it lists
 * the fastest first, and leaves out what {@code CUDA_VISIBLE_DEVICES} hides.
 */
public final class Nvml {
  /** NVML_DEVICE_UUID_V2_BUFFER_SIZE. */
  private static final int UUID_BYTES = 96;

  private Nvml() {}

  /**
   * Returns the UUID at each index, or the empty string for a GPU that does not answer. Without a
   * working library the list is empty.
   */
  public static List<String> uuids() {
    try {
      NativeLibrary nvml =
          NativeLibrary.getInstance(Platform.isWindows() ? "nvml" : "libnvidia-ml.so.1");
      if (!succeeds(nvml, "nvmlInit_v2")) {
        return List.of();
      }
      try {
        return uuids(nvml);
      } finally {
        succeeds(nvml, "nvmlShutdown");
      }
    } catch (UnsatisfiedLinkError e) {
      return List.of();
    }
  }

  private static List<String> uuids(NativeLibrary nvml) {
    IntByReference count = new IntByReference();
    if (!succeeds(nvml, "nvmlDeviceGetCount_v2", count)) {
      return List.of();
    }
    List<String> uuids = new ArrayList<>();
    for (int index = 0; index < count.getValue(); index++) {
      PointerByReference gpu = new PointerByReference();
      byte[] text = new byte[UUID_BYTES];
      boolean answers =
          succeeds(nvml, "nvmlDeviceGetHandleByIndex_v2", index, gpu)
              && succeeds(nvml, "nvmlDeviceGetUUID", gpu.getValue(), text, text.length);
      uuids.add(answers ? Native.toString(text) : "");
    }
    return List.copyOf(uuids);
  }

  private static boolean succeeds(NativeLibrary nvml, String function, Object... arguments) {
    return nvml.getFunction(function).invokeInt(arguments) == 0;
  }
}
