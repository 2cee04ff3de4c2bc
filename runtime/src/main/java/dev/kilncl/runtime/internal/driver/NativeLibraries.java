package dev.kilncl.runtime.internal.driver;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.util.List;
import org.jocl.CL;

/** Loads the OpenCL loader and JOCL's native library. */
final class NativeLibraries {
  /** Without it JOCL unpacks to a fixed name, and loads whatever file is already there. */
  private static final String UNIQUE_NAMES = "uniqueLibraryNames";

  private NativeLibraries() {}

  /** Looks where JOCL will, because JOCL prints to standard output when it finds no loader. */
  static boolean hasLoader() {
    for (String name : loaderNames()) {
      if (canLoad(name)) {
        return true;
      }
    }
    return false;
  }

  static void loadJocl() {
    String previous = System.setProperty(UNIQUE_NAMES, "true");
    try {
      Class.forName(CL.class.getName(), true, CL.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new LinkageError("JOCL is missing", e);
    } finally {
      if (previous == null) {
        System.clearProperty(UNIQUE_NAMES);
      } else {
        System.setProperty(UNIQUE_NAMES, previous);
      }
    }
  }

  private static List<String> loaderNames() {
    if (Platform.isWindows()) {
      return List.of("OpenCL.dll");
    }
    if (Platform.isMac()) {
      return List.of("/System/Library/Frameworks/OpenCL.framework/Versions/Current/OpenCL");
    }
    return List.of("libOpenCL.so.1", "libOpenCL.so");
  }

  private static boolean canLoad(String name) {
    try {
      NativeLibrary.getInstance(name);
      return true;
    } catch (UnsatisfiedLinkError e) {
      return false;
    }
  }
}
