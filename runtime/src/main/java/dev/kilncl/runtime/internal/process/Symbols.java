package dev.kilncl.runtime.internal.process;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/** Asks the dynamic linker. Each question waits while another thread is loading a library. */
public final class Symbols {
  /** A {@code Dl_info} is four pointers, and the first is the library's path. */
  private static final long INFO_POINTERS = 4;

  private Symbols() {}

  /** Returns a function of the POSIX C library, or null if this system lacks it. */
  public static @Nullable Function find(String name) {
    if (Platform.isWindows()) {
      return null;
    }
    try {
      return NativeLibrary.getProcess().getFunction(name);
    } catch (UnsatisfiedLinkError e) {
      return null;
    }
  }

  /** Returns the file name of the library that holds an address, or the empty string. */
  static String libraryAt(long address) {
    Function dladdr = find("dladdr");
    try (Memory info = new Memory(INFO_POINTERS * Native.POINTER_SIZE)) {
      if (dladdr == null || dladdr.invokeInt(new Object[] {new Pointer(address), info}) == 0) {
        return "";
      }
      String path = info.getPointer(0).getString(0);
      return path.substring(path.lastIndexOf('/') + 1);
    }
  }
}
