package dev.kilncl.integration;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Kiln, cloned from a git URL and installed by the README's command into a temporary repository.
 */
final class Installation implements AutoCloseable {
  static final String VERSION = Machine.property("kiln.version");

  private final Path folder;
  private final List<Path> tools = new ArrayList<>();
  private String log = "";

  Installation() throws IOException {
    folder = Files.createTempDirectory("kiln-integration");
  }

  /** Does nothing after the first success. */
  void install() throws IOException {
    if (Files.notExists(checkout())) {
      share(Path.of(Machine.property("localRepository")), repository(), Path.of("dev/kilncl"));
      cloneWorkingTree();
    }
    if (log.isEmpty()) {
      log =
          maven(checkout())
              .addAll(Manual.README.arguments("Using it in your project", "mvn"))
              // Reproducible jars do not depend on these.
              .with("TZ", "Asia/Kathmandu")
              .with("LC_ALL", "C")
              .succeeds();
    }
  }

  /** Links all of the user's cache but one folder, since Maven 3.8 cannot chain repositories. */
  private static void share(Path cache, Path front, Path hidden) throws IOException {
    Files.createDirectories(front);
    if (!Files.isDirectory(cache)) {
      return;
    }
    try (Stream<Path> entries = Files.list(cache)) {
      for (Path entry : entries.toList()) {
        Path link = front.resolve(entry.getFileName());
        if (!hidden.startsWith(entry.getFileName())) {
          Files.createSymbolicLink(link, entry.toAbsolutePath());
        } else if (hidden.getNameCount() > 1) {
          share(entry, link, hidden.subpath(1, hidden.getNameCount()));
        }
      }
    }
  }

  /** Goes through a repository of its own, so that what is not committed is tested too. */
  private void cloneWorkingTree() throws IOException {
    Path origin = folder.resolve("kiln.git");
    git().add("init", "--bare", origin).succeeds();
    List<Object> snapshot = List.of("--git-dir", origin, "--work-tree", Machine.CHECKOUT);
    git().addAll(snapshot).add("add", "--all").succeeds();
    git().addAll(snapshot).add("commit", "--message", "Working tree").succeeds();
    git().add("clone", origin.toUri(), checkout()).succeeds();
  }

  private Command git() {
    return new Command(folder, "git")
        .with("GIT_CONFIG_GLOBAL", "/dev/null")
        .add("-c", "user.name=Kiln", "-c", "user.email=kiln@example.invalid");
  }

  Path checkout() {
    return folder.resolve("kiln clone");
  }

  Path repository() {
    return folder.resolve("repository");
  }

  /** What the install command printed. */
  String log() {
    return log;
  }

  Path jar(String module) {
    return jar(module, "");
  }

  Path jar(String module, String suffix) {
    String artifact = "kiln-" + module;
    return repository()
        .resolve(
            Path.of("dev/kilncl", artifact, VERSION, artifact + "-" + VERSION + suffix + ".jar"));
  }

  /** The Maven that runs this build, with its way to the network. */
  Command maven(Path project) {
    Command maven =
        new Command(project, Path.of(Machine.property("maven.home"), "bin", "mvn"))
            .add("--batch-mode", "-Dmaven.repo.local=" + repository());
    Path settings = Path.of(Machine.property("maven.settings"));
    if (Files.isRegularFile(settings)) {
      maven.add("--settings", settings);
    }
    return maven;
  }

  /** The jars of {@code tools/pom.xml}, which only a run of these tests downloads. */
  List<Path> tools() throws IOException {
    if (tools.isEmpty()) {
      tools.addAll(dependencies(new Project(folder).copy("tools")));
    }
    return tools;
  }

  List<Path> dependencies(Project project) throws IOException {
    Command maven =
        maven(project.folder())
            .add("org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath")
            .add("-Dmdep.outputFile=jars");
    for (String name : List.of("kiln", "junit", "error-prone", "nullaway")) {
      maven.add("-D" + name + ".version=" + Machine.property(name + ".version"));
    }
    maven.succeeds();
    return Stream.of(project.read("jars").split(File.pathSeparator)).map(Path::of).toList();
  }

  Path tool(String artifact) throws IOException {
    return tools().stream()
        .filter(jar -> jar.getParent().getParent().endsWith(artifact))
        .findFirst()
        .orElseThrow();
  }

  String toolVersion(String artifact) throws IOException {
    return tool(artifact).getParent().getFileName().toString();
  }

  /** Follows no link, and so leaves the user's cache alone. */
  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
