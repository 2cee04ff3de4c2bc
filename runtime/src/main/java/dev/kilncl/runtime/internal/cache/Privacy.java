package dev.kilncl.runtime.internal.cache;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether only this user can have written a file. A binary is code. Paths have no links,
 * and a reason is a clause to follow "because".
 */
interface Privacy {
  static Privacy ofThisUser() {
    return FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
        ? UnixPrivacy.ofThisUser()
        : new WindowsPrivacy();
  }

  /** Returns why another user could write a file or folder, or null if none could. */
  @Nullable String exposure(Path real) throws IOException;

  /**
   * Returns why another user could swap what this user keeps below a folder, or null if only the
   * system's administrators could.
   */
  @Nullable String exposureAsParent(Path real) throws IOException;

  /** Makes a private folder, and any that are missing above it. */
  void createFolders(Path folder) throws IOException;

  /** Returns what makes a new file in a private folder private. */
  FileAttribute<?>[] fileAttributes();
}
