package dev.kilncl.runtime.internal.driver;

import com.sun.jna.Function;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.kilncl.runtime.internal.process.Symbols;
import java.io.File;

/**
 * On its first start after a boot, NVIDIA's driver may run the set-user-id program {@code
 * nvidia-modprobe} to load its kernel modules. A thread under the signal filter cannot do that for
 * it, so that start is made beforehand, on an ordinary thread. It replaces no signal handler.
 */
final class NvidiaModules {
  private static final int RTLD_LAZY = 1;

  private NvidiaModules() {}

  static void load() {
    Function open = Symbols.find("dlopen");
    Function search = Symbols.find("dlsym");
    if (!Platform.isLinux() || open == null || search == null) {
      return;
    }
    Pointer cuda =
        new File("/dev/nvidia-uvm").exists()
            ? null
            : open.invokePointer(new Object[] {"libcuda.so.1", RTLD_LAZY});
    Pointer start = cuda == null ? null : search.invokePointer(new Object[] {cuda, "cuInit"});
    if (start != null) {
      // If this fails, so does the listing of its devices, which says why.
      Function.getFunction(start).invokeInt(new Object[] {0});
    }
  }
}
