package dev.kilncl.integration;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Edits the clone, which the other tests no longer read once it is installed. */
@ExtendWith(Installs.class)
final class ApiDiffTest {
  private final Path clone;

  ApiDiffTest(Installation kiln) {
    clone = kiln.checkout();
  }

  @Test
  void additionPassesAndRemovalFails() throws IOException {
    Path sources = clone.resolve("algorithms/src/main/java/dev/kilncl/algorithms");
    Files.writeString(
        sources.resolve("Added.java"), "package dev.kilncl.algorithms; public interface Added {}");

    assertThat(apiDiff("HEAD").succeeds()).containsMatch("NEW INTERFACE: .*algorithms\\.Added");

    Path algorithms = sources.resolve("Algorithms.java");
    Files.writeString(
        algorithms, Files.readString(algorithms).replace("public void sort(", "void sort("));
    String output = apiDiff("HEAD").fails();

    assertThat(output).containsMatch("! MODIFIED METHOD: .* sort\\(");
    assertThat(output).contains("The API is NOT compatible with HEAD.");
  }

  @Test
  void unknownCommitIsNamed() throws IOException {
    assertThat(apiDiff("no such thing").fails()).isEqualTo("no such thing is not a commit.\n");
  }

  private Command apiDiff(String commit) {
    return new Command(clone, clone.resolve("scripts/api-diff")).add(commit);
  }
}
