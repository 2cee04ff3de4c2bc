package dev.kilncl.runtime.internal.driver;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermission;
import org.jspecify.annotations.Nullable;

/** Finds out why a native library cannot be put in a folder and loaded from there. */
final class FolderProbe {
  /** More than JOCL's library, JNA's or a compiled kernel takes. */
  private static final int LIBRARY_BYTES = 1 << 20;

  private FolderProbe() {}

  /** Returns words to follow "which", or null if the folder is fit. */
  static @Nullable String defectOf(File folder) {
    File probe = null;
    try {
      probe = File.createTempFile("kiln", null, folder);
      try (OutputStream out = new FileOutputStream(probe)) {
        out.write(new byte[LIBRARY_BYTES]);
      }
      return isNoexec(folder) ? "does not allow executing (it is mounted noexec)" : null;
    } catch (IOException e) {
      return "cannot be written (" + e.getMessage() + ")";
    } finally {
      if (probe != null) {
        probe.delete();
      }
    }
  }

  /** Returns false where it cannot tell. */
  static boolean isNoexec(File folder) {
    File probe = null;
    try {
      probe = File.createTempFile("kiln", null, folder);
      // A file system that keeps no modes refuses this question too, yet libraries load from it.
      return probe.setExecutable(true)
          && !probe.canExecute()
          && Files.getPosixFilePermissions(probe.toPath())
              .contains(PosixFilePermission.OWNER_EXECUTE);
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    } finally {
      if (probe != null) {
        probe.delete();
      }
    }
  }
}
