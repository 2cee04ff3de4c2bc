package dev.kilncl.runtime.internal.process;

import static java.lang.invoke.MethodType.methodType;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Asks the dynamic linker. Each question waits while another thread is loading a library. */
public final class Symbols {
  public static final int RTLD_LAZY = 1;

  /** A {@code Dl_info} is four pointers, and the first is the library's path. */
  private static final long INFO_POINTERS = 4;

  /** JNA's default for {@code dlopen}. */
  private static final int USUAL_FLAGS = -1;

  /** JNA's own {@code dlsym}, and its handle of the process. */
  private record Finder(MethodHandle findSymbol, long process) {
    long find(String name) {
      try {
        return (long) findSymbol.invokeExact(process, name);
      } catch (RuntimeException | Error e) {
        throw e;
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
    }
  }

  private static final @Nullable Finder FINDER = finder();

  /** Whether JNA lets this class ask without its {@code NativeLibrary}. */
  static final boolean IS_DIRECT = FINDER != null;

  private Symbols() {}

  /** Returns a function of the POSIX C library, or null if this system lacks it. */
  public static @Nullable Function find(String name) {
    if (Platform.isWindows()) {
      return null;
    }
    try {
      return FINDER == null
          ? NativeLibrary.getProcess().getFunction(name)
          : Function.getFunction(new Pointer(FINDER.find(name)));
    } catch (UnsatisfiedLinkError e) {
      return null;
    }
  }

  /** Opens a library with {@code dlopen}'s flags. Returns null if that fails, and on Windows. */
  public static @Nullable Pointer open(String library, int flags) {
    Function open = find("dlopen");
    return open == null ? null : open.invokePointer(new Object[] {library, flags});
  }

  /** Returns a function of a library that may be missing, or null. */
  public static @Nullable Function find(@Nullable Pointer library, String name) {
    Function search = library == null ? null : find("dlsym");
    Pointer found = search == null ? null : search.invokePointer(new Object[] {library, name});
    return found == null ? null : Function.getFunction(found);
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

  /**
   * Reaches beneath {@code NativeLibrary}, whose initialiser runs {@code ldconfig} in a child
   * process. Returns null where JNA does not allow that.
   */
  private static @Nullable Finder finder() {
    if (Platform.isWindows()) {
      return null;
    }
    try {
      // Reflection would load the AWT classes that other methods there take.
      MethodHandles.Lookup inside =
          MethodHandles.privateLookupIn(Native.class, MethodHandles.lookup());
      MethodHandle open =
          inside.findStatic(Native.class, "open", methodType(long.class, String.class, int.class));
      return new Finder(
          inside.findStatic(
              Native.class, "findSymbol", methodType(long.class, long.class, String.class)),
          (long) open.invokeExact((String) null, USUAL_FLAGS));
    } catch (Throwable e) {
      return null;
    }
  }
}
