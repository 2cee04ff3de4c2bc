package dev.kilncl.runtime.internal.cache;

import com.sun.jna.Function;
import dev.kilncl.runtime.internal.process.Symbols;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** Decides whether only this user can have written a file. A binary is code. */
final class Privacy {
  private static final int ROOT = 0;
  private static final int NOBODY = -1;
  private static final int GROUP_WRITES = 0020;
  private static final int OTHERS_WRITE = 0002;
  private static final int STICKY = 01000;
  private static final boolean IS_UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  private final int user;

  Privacy(int user) {
    this.user = user;
  }

  static Privacy ofThisUser() {
    // The property user.name can be set at will, and a container's user may have no name.
    Function geteuid = Symbols.find("geteuid");
    return new Privacy(geteuid == null ? NOBODY : geteuid.invokeInt(new Object[0]));
  }

  /** Returns what creates a file with these POSIX permissions, where there are such. */
  static FileAttribute<?>[] permissions(String letters) {
    return IS_UNIX
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(letters))
        }
        : new FileAttribute<?>[0];
  }

  /** Returns whether a file or folder is this user's, and nobody else may write it. */
  boolean isPrivate(Path real) throws IOException {
    if (!IS_UNIX) {
      return isInProfile(real);
    }
    Status status = Status.of(real);
    return status.owner == user && !status.has(GROUP_WRITES | OTHERS_WRITE);
  }

  /** Returns whether no other user but root can swap what this user keeps in a folder. */
  boolean isSafeParent(Path real) throws IOException {
    if (!IS_UNIX) {
      return true;
    }
    Status status = Status.of(real);
    // Many systems give each user a group of the same number, and let that group write.
    int strangers = status.group == user ? OTHERS_WRITE : GROUP_WRITES | OTHERS_WRITE;
    return (status.owner == user || status.owner == ROOT)
        && (status.has(STICKY) || !status.has(strangers));
  }

  /** Windows keeps other users out of a profile, and what is made there inherits that. */
  private static boolean isInProfile(Path real) throws IOException {
    return real.startsWith(Path.of(System.getProperty("user.home")).toRealPath());
  }

  private record Status(int owner, int group, int mode) {
    static Status of(Path path) throws IOException {
      Map<String, Object> found =
          Files.readAttributes(path, "unix:uid,gid,mode", LinkOption.NOFOLLOW_LINKS);
      return new Status(
          (int) found.getOrDefault("uid", NOBODY),
          (int) found.getOrDefault("gid", NOBODY),
          (int) found.getOrDefault("mode", OTHERS_WRITE));
    }

    boolean has(int anyOf) {
      return (mode & anyOf) != 0;
    }
  }
}
