package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.ChildProcess.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jocl.LibUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JOCL's and JNA's native libraries, in a temporary folder that others use too. */
class NativeLibraryTest {
  private static final String JOCL = LibUtils.createPlatformLibraryName("JOCL_2_0_6");
  private static final Output FOUND = new Output(List.of("true", "null"), "");

  @TempDir private Path folder;
  private Path shared;

  @BeforeEach
  void makeTheSharedFolder() throws IOException {
    shared = Files.createDirectory(folder.resolve("shared"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "not a library"})
  void aFileOfJoclsFixedNameIsNotLoaded(String content) throws Exception {
    Path planted = Files.writeString(library(JOCL), content);
    assertThat(child("find").run()).isEqualTo(FOUND);
    assertThat(leftovers()).containsExactly(planted);
  }

  @Test
  void parallelFirstStartsAllWork() throws Exception {
    List<ChildProcess> children = new ArrayList<>();
    try {
      for (int i = 0; i < 6; i++) {
        children.add(child("find").start());
      }
      for (ChildProcess child : children) {
        assertThat(child.awaitEnd(0)).isEqualTo(FOUND);
      }
    } finally {
      children.forEach(ChildProcess::close);
    }
    assertThat(leftovers()).isEmpty();
  }

  @Test
  void aKilledProcessLeavesNoCopy() throws Exception {
    try (ChildProcess child = child("find-and-wait").start()) {
      child.awaitLine("true");
      child.kill();
      child.awaitEnd(ChildProcess.KILLED);
    }
    assertThat(leftovers()).isEmpty();
  }

  @Test
  void onlyStaleUniqueCopiesAreSweptAway() throws Exception {
    Path stale = Files.createFile(library(JOCL + "-" + UUID.randomUUID()));
    Path fresh = Files.createFile(library(JOCL + "-" + UUID.randomUUID()));
    Path fixed = Files.createFile(library(JOCL));
    Files.setLastModifiedTime(stale, FileTime.fromMillis(0));
    Files.setLastModifiedTime(fixed, FileTime.fromMillis(0));
    assertThat(child("find").run()).isEqualTo(FOUND);
    assertThat(leftovers()).containsExactly(fresh, fixed);
  }

  @Test
  void twoClassLoadersStartAtOnce() throws Exception {
    assertThat(child("two-loaders").run().out())
        .containsExactly("6", "6", SignalTest.TRAPS, "null")
        .inOrder();
    assertThat(leftovers()).isEmpty();
  }

  @Test
  void theApplicationMayLoadJoclFirst() throws Exception {
    assertThat(child("jocl-first").run().out()).containsExactly("6");
    assertThat(leftovers()).containsExactly(library(JOCL));
  }

  private Path library(String name) {
    return shared.resolve(LibUtils.createLibraryFileName(name));
  }

  private List<Path> leftovers() throws IOException {
    try (Stream<Path> files = Files.list(shared)) {
      return files.filter(file -> !isLeftByWindows(file)).toList();
    }
  }

  /** Windows cannot delete a loaded library, so JNA and Kiln leave theirs to a later start. */
  private boolean isLeftByWindows(Path file) {
    return OS.WINDOWS.isCurrentOs()
        && (file.getFileName().toString().startsWith("jna")
            || (!file.equals(library(JOCL)) && file.toFile().length() > 0));
  }

  private ChildJvm child(String scenario) {
    return new ChildJvm(folder, SetupScenarios.class, scenario)
        .options("-Djava.io.tmpdir=" + shared, "-Djna.tmpdir=" + shared);
  }
}
