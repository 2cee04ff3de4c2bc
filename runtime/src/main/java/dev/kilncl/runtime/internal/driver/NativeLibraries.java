package dev.kilncl.runtime.internal.driver;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import dev.kilncl.runtime.internal.process.Symbols;
import java.io.File;
import java.util.List;

/** Loads the layers under Kiln, in the order of these methods. */
final class NativeLibraries {
  /** A layer did not load. The message names it and the cure. */
  static final class Missing extends Exception {
    private static final long serialVersionUID = 1;

    private Missing(String message) {
      super(message);
    }
  }

  private static volatile boolean bindingsFailed;

  private NativeLibraries() {}

  /** Returns whether JNA or JOCL did not load, so that nothing is known about the drivers. */
  static boolean bindingsFailed() {
    return bindingsFailed;
  }

  static void loadJna() throws Missing {
    try {
      // Its initialiser loads the native library.
      Native.getDefaultStringEncoding();
    } catch (VirtualMachineError e) {
      throw e;
    } catch (RuntimeException | Error e) {
      // JNA throws a plain Error when it finds another release's native library.
      bindingsFailed = true;
      throw new Missing(LibraryFaults.noJna(e));
    }
  }

  /** Looks just where JOCL will, because JOCL prints to standard output when it finds no loader. */
  static void loadLoader() throws Missing {
    PoclCache.unsetIfEmpty();
    if (Platform.isWindows()) {
      loadWindowsLoader();
      return;
    }
    List<String> names =
        Platform.isMac()
            ? List.of("/System/Library/Frameworks/OpenCL.framework/Versions/Current/OpenCL")
            : List.of("libOpenCL.so.1", "libOpenCL.so");
    for (String name : names) {
      if (Symbols.open(name, Symbols.RTLD_LAZY) != null) {
        return;
      }
    }
    throw new Missing(SetupFaults.noLoader(names.get(0)));
  }

  static void loadJocl() throws Missing {
    try {
      JoclLibrary.load();
    } catch (RuntimeException | LinkageError e) {
      bindingsFailed = true;
      throw new Missing(LibraryFaults.noJocl(e));
    }
  }

  /**
   * On its first start after a boot, NVIDIA's driver may run the set-user-id program {@code
   * nvidia-modprobe} to load its kernel modules. A thread under the signal filter cannot do that
   * for it, so that start is made beforehand, on an ordinary thread. It replaces no signal handler.
   */
  static void loadNvidiaModules() {
    if (Platform.isLinux() && !new File("/dev/nvidia-uvm").exists()) {
      Function start = Symbols.find(Symbols.open("libcuda.so.1", Symbols.RTLD_LAZY), "cuInit");
      if (start != null) {
        // If this fails, so does the listing of its devices, which says why.
        start.invokeInt(new Object[] {0});
      }
    }
  }

  private static void loadWindowsLoader() throws Missing {
    try {
      NativeLibrary.getInstance("OpenCL.dll");
    } catch (UnsatisfiedLinkError e) {
      throw new Missing(SetupFaults.noLoader("OpenCL.dll"));
    }
  }
}
