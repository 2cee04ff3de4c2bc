package dev.kilncl.runtime.internal.cache;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Files have no modes there")
class FolderTest {
  private static final Key A = new Key("", "", "a");
  private static final Key B = new Key("", "", "b");
  private static final Key C = new Key("", "", "c");
  private static final byte[] BINARY = new byte[1000];

  /** Room for two entries. */
  private static final long BOUND = 2500;

  @TempDir Path root;

  @Test
  void whatItMakesIsPrivate() throws IOException {
    folder().write(A, BINARY);
    assertThat(folder().read(A)).isEqualTo(BINARY);
    assertThat(folder().read(B)).isNull();
    assertThat(permissions(path())).isEqualTo("rwx------");
    assertThat(permissions(entry(A))).isEqualTo("rw-------");
  }

  @ParameterizedTest
  @CsvSource({"parent/cache, 770", "parent/cache, 707", "parent/cache, 1777", "parent, 777"})
  void folderThatOthersMayWriteIsNotUsed(String name, String mode) throws IOException {
    folder().write(A, BINARY);
    Files.setAttribute(root.resolve(name), "unix:mode", Integer.parseInt(mode, 8));
    assertThat(folder().read(A)).isNull();
    folder().write(B, BINARY);
    assertThat(files(path())).containsExactly(entry(A));
  }

  @Test
  void stickyParentIsSafe() throws IOException {
    folder().write(A, BINARY);
    Files.setAttribute(root.resolve("parent"), "unix:mode", 01777);
    assertThat(folder().read(A)).isEqualTo(BINARY);
  }

  @Test
  void folderOfAnotherUserIsNotUsed() throws IOException {
    folder().write(A, BINARY);
    Privacy other = new UnixPrivacy((int) Files.getAttribute(root, "unix:uid") + 1);
    Folder foreign = new Folder(new Settings(path(), BOUND, false), other);
    assertThat(foreign.read(A)).isNull();
    foreign.write(B, BINARY);
    assertThat(files(path())).containsExactly(entry(A));
  }

  @Test
  void entryThatOthersMayWriteIsReplaced() throws IOException {
    folder().write(A, BINARY);
    Files.setAttribute(entry(A), "unix:mode", 0666);
    assertThat(folder().read(A)).isNull();
    folder().write(A, BINARY);
    assertThat(folder().read(A)).isEqualTo(BINARY);
  }

  @Test
  void folderMayBeALink() throws IOException {
    folder().write(A, BINARY);
    Path link = Files.createSymbolicLink(root.resolve("link"), path());
    assertThat(folder(link, BOUND).read(A)).isEqualTo(BINARY);
  }

  @Test
  void readOnlyFolderStillGivesHits() throws IOException {
    folder().write(A, BINARY);
    Files.setAttribute(path(), "unix:mode", 0500);
    folder().write(B, BINARY);
    assertThat(folder().read(A)).isEqualTo(BINARY);
  }

  @Test
  void leastRecentlyUsedGoes() throws IOException {
    folder().write(A, BINARY);
    folder().write(B, BINARY);
    age(entry(A), 3);
    age(entry(B), 2);
    assertThat(folder().read(A)).isEqualTo(BINARY);
    folder().write(C, BINARY);
    assertThat(files(path())).containsExactly(entry(A), entry(C));
  }

  @Test
  void entryOverTheBoundEvictsNothing() throws IOException {
    folder().write(A, BINARY);
    folder().write(B, new byte[(int) BOUND]);
    assertThat(files(path())).containsExactly(entry(A));
  }

  @Test
  void onlyItsOwnStaleFilesAreSwept() throws IOException {
    folder().write(A, BINARY);
    Path stale = Files.createFile(path().resolve(B.name + Folder.TEMPORARY + "1"));
    Path fresh = Files.createFile(path().resolve(B.name + Folder.TEMPORARY + "2"));
    Path users = Files.write(path().resolve("the user's notes" + Folder.ENTRY), new byte[9000]);
    age(stale, 2);
    age(users, 2);
    folder().write(A, BINARY);
    assertThat(files(path())).containsExactly(entry(A), fresh, users);
  }

  @Test
  void readerNeverSeesAnEntryHalfWritten() {
    Folder folder = folder(path(), 1 << 20);
    folder.write(A, new byte[100_000]);
    IntStream.range(0, 200)
        .parallel()
        .forEach(
            i -> {
              byte[] binary = new byte[100_000];
              Arrays.fill(binary, (byte) i);
              folder.write(A, binary);
              assertThat(folder.read(A)).hasLength(binary.length);
            });
  }

  /** A limit on the size of files fails a write halfway, as a full disk does. */
  @Test
  void fullDiskLeavesTheOldEntryAndNothingElse() throws Exception {
    folder().write(A, BINARY);
    String log =
        new ChildJvm(root, FullDisk.class, path().toString())
            .under("sh", "-c", "ulimit -f 2048 && exec \"$@\"", "sh")
            .run()
            .err();
    assertThat(log).contains("Could not write to the disk cache");
    assertThat(files(path())).containsExactly(entry(A));
    assertThat(folder().read(A)).isEqualTo(BINARY);
  }

  static final class FullDisk {
    private FullDisk() {}

    public static void main(String[] arguments) {
      folder(Path.of(arguments[0]), 1 << 30).write(A, new byte[4 << 20]);
    }
  }

  private Path path() {
    return root.resolve("parent/cache");
  }

  private Path entry(Key key) {
    return path().resolve(key.name + Folder.ENTRY);
  }

  private Folder folder() {
    return folder(path(), BOUND);
  }

  private static Folder folder(Path path, long bound) {
    return new Folder(new Settings(path, bound, true), Privacy.ofThisUser());
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private static void age(Path file, int hours) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofHours(hours))));
  }
}
