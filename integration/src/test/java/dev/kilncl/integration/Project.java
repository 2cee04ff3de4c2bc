package dev.kilncl.integration;

import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A user's folder, with a space in its name. */
final class Project {
  static final String EXAMPLE = "src/main/java/demo/Ring.java";

  private final Path folder;

  Project(Path parent) throws IOException {
    folder = Files.createDirectories(parent.resolve("my project"));
  }

  Path folder() {
    return folder;
  }

  Project withExample() throws IOException {
    return write(EXAMPLE, Manual.README.block("Kiln", "java"));
  }

  Project asModule() throws IOException {
    return write(
        "src/main/java/module-info.java", Manual.GETTING_STARTED.block("A named module", "java"));
  }

  /** Adds the files of a folder in {@code src/test/projects}. */
  Project copy(String name) throws IOException {
    Path source = Path.of("src/test/projects", name);
    for (Path file : files(source)) {
      write(source.relativize(file).toString(), Files.readString(file));
    }
    return this;
  }

  String read(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }

  Project write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
    return this;
  }

  Project append(String name, String text) throws IOException {
    return write(name, read(name) + text);
  }

  Project edit(String name, String old, String replacement) throws IOException {
    assertWithMessage(name).that(read(name)).contains(old);
    return write(name, read(name).replace(old, replacement));
  }

  List<Path> filesIn(String name) throws IOException {
    return files(folder.resolve(name));
  }

  private static List<Path> files(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
