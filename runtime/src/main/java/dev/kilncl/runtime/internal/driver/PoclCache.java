package dev.kilncl.runtime.internal.driver;

import com.sun.jna.Function;
import dev.kilncl.runtime.internal.process.Symbols;
import java.io.File;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which PoCL compiles, also with its cache switched off. It lists no device if it
 * cannot make the folder, and fails each build without a reason if it cannot write there.
 */
final class PoclCache {
  private static final String VARIABLE = "POCL_CACHE_DIR";

  private PoclCache() {}

  /** Given an empty name, PoCL 3.1 aborts the process and 7.1 lists no device. */
  static void unsetIfEmpty() {
    Function unsetenv = "".equals(System.getenv(VARIABLE)) ? Symbols.find("unsetenv") : null;
    if (unsetenv != null) {
      unsetenv.invokeInt(new Object[] {VARIABLE});
    }
  }

  /** Returns whether PoCL could not load what it compiles. Release 3.1 then aborts the process. */
  static boolean isNoexec() {
    File folder = folder();
    return folder != null && FolderProbe.isNoexec(folder);
  }

  /** Returns what is wrong with the folder and the cure, or null if nothing is. */
  static @Nullable String fault() {
    File folder = folder();
    if (folder == null) {
      return null;
    }
    File existing = folder.getAbsoluteFile();
    while (!existing.exists() && existing.getParentFile() != null) {
      existing = existing.getParentFile();
    }
    String defect = FolderProbe.defectOf(existing);
    return defect == null
        ? null
        : "PoCL compiles in its cache folder "
            + folder
            + ", which "
            + defect
            + ". Set POCL_CACHE_DIR to a folder that allows writing and executing.";
  }

  /** Returns null on Windows unless the variable is set: PoCL's releases differ there. */
  private static @Nullable File folder() {
    String chosen = System.getenv().getOrDefault(VARIABLE, "");
    if (!chosen.isEmpty()) {
      return new File(chosen);
    } else if (File.separatorChar == '\\') {
      return null;
    }
    String caches = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    if (caches.isEmpty()) {
      String home = System.getenv("HOME");
      caches = home == null ? "/tmp" : home + "/.cache";
    }
    boolean isKept = System.getenv().getOrDefault("POCL_KERNEL_CACHE", "1").startsWith("1");
    return new File(caches, isKept ? "pocl/kcache" : "pocl/uncached");
  }
}
