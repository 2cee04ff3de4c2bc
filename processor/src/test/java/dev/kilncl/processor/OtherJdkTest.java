package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kiln depends on the order of javac's events and on its lints, and both change by release. */
final class OtherJdkTest {
  private static final int OLDEST = 17;
  private static final Path INSTALLED = Path.of("/usr/lib/jvm");
  private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d+)");

  private Path jdk;
  private Project project;

  @BeforeEach
  void findTheNewestOtherJdk(@TempDir Path folder) throws IOException {
    TreeMap<Integer, Path> found = new TreeMap<>();
    for (Path home : candidates()) {
      Path release = home.resolve("release");
      if (Files.isExecutable(home.resolve("bin/javac")) && Files.isReadable(release)) {
        Matcher version = VERSION.matcher(Files.readString(release));
        if (version.find()) {
          found.putIfAbsent(Integer.parseInt(version.group(1)), home);
        }
      }
    }
    found.headMap(OLDEST).clear();
    found.remove(Runtime.version().feature());
    String none = "No second JDK, 17 or later, is in JAVA25_HOME or under " + INSTALLED;
    assumeTrue(!found.isEmpty() || System.getenv("CI") != null, none);
    assertWithMessage(none).that(found).isNotEmpty();
    jdk = found.lastEntry().getValue();
    project = new Project(folder);
  }

  private static List<Path> candidates() throws IOException {
    List<Path> homes = new ArrayList<>();
    if (System.getenv("JAVA25_HOME") != null) {
      homes.add(Path.of(System.getenv("JAVA25_HOME")));
    }
    if (Files.isDirectory(INSTALLED)) {
      try (Stream<Path> installed = Files.list(INSTALLED)) {
        installed.sorted().forEach(homes::add);
      }
    }
    return homes;
  }

  @Test
  void compilesWithoutWarningsToTheSameKernels(@TempDir Path folder) throws IOException {
    Project reference = new Project(folder);
    for (Project each : List.of(project, reference)) {
      each.write("demo/App.java", Sources.SELF_LAUNCHING);
      each.write("demo/Grids.java", GoldenTest.input("Grids"));
      each.write("demo/Flow.java", GoldenTest.input("Flow"));
      each.write("demo/Values.java", GoldenTest.input("Values"));
    }
    reference.compile().assertClean();

    assertThat(project.compileWith(jdk)).isEqualTo(new Command.Result(0, ""));

    assertThat(kernelFiles(project)).hasSize(8);
    assertThat(kernelFiles(project)).isEqualTo(kernelFiles(reference));
    assertThat(project.run(jdk, "demo.App")).isEqualTo(Sources.SELF_LAUNCHING_PRINTS);
  }

  @Test
  void kernelErrorFailsTheCommandAtItsLine() throws IOException {
    project.write("demo/Fill.java", Sources.REFUSED_FILL);

    Command.Result result = project.compileWith(jdk);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.output()).containsMatch("Fill.java:" + Sources.FILL_LINE + ": .*KILN012");
    assertThat(project.outputs().keySet()).doesNotContain("demo/Fill.class");
  }

  private static Map<String, String> kernelFiles(Project project) throws IOException {
    Map<String, String> files = project.outputs();
    files.keySet().removeIf(name -> name.endsWith(".class"));
    return files;
  }
}
