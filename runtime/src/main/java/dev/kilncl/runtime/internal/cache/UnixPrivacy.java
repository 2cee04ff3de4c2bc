package dev.kilncl.runtime.internal.cache;

import com.sun.jna.Function;
import dev.kilncl.runtime.internal.process.Symbols;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Privacy by a file's owner and mode. */
final class UnixPrivacy implements Privacy {
  private static final int ROOT = 0;
  private static final int NOBODY = -1;
  private static final int GROUP_WRITES = 0020;
  private static final int OTHERS_WRITE = 0002;
  private static final int STICKY = 01000;

  private final int user;

  UnixPrivacy(int user) {
    this.user = user;
  }

  static UnixPrivacy ofThisUser() {
    // The property user.name can be set at will, and a container's user may have no name.
    Function geteuid = Symbols.find("geteuid");
    return new UnixPrivacy(geteuid == null ? NOBODY : geteuid.invokeInt(new Object[0]));
  }

  @Override
  public @Nullable String exposure(Path real) throws IOException {
    Status status = Status.of(real);
    return status.owner == user
        ? writers(real, status.mode & (GROUP_WRITES | OTHERS_WRITE))
        : "another user owns " + real;
  }

  @Override
  public @Nullable String exposureAsParent(Path real) throws IOException {
    Status status = Status.of(real);
    if (status.owner != user && status.owner != ROOT) {
      return "another user owns " + real;
    }
    // Many systems give each user a group of the same number, and let that group write.
    int strangers = status.group == user ? OTHERS_WRITE : GROUP_WRITES | OTHERS_WRITE;
    return (status.mode & STICKY) != 0 ? null : writers(real, status.mode & strangers);
  }

  @Override
  public void createFolders(Path folder) throws IOException {
    Files.createDirectories(folder, permissions("rwx------"));
  }

  @Override
  public FileAttribute<?>[] fileAttributes() {
    return new FileAttribute<?>[] {permissions("rw-------")};
  }

  private static @Nullable String writers(Path real, int bits) {
    if (bits == 0) {
      return null;
    }
    return (bits == GROUP_WRITES ? "a group" : "any user") + " may write " + real;
  }

  private static FileAttribute<?> permissions(String letters) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(letters));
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
  }
}
