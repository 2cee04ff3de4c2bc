package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the newest JDK of another release than the one that runs the tests. */
final class OtherJdk {
  private static final int OLDEST = 17;
  private static final Path INSTALLED = Path.of("/usr/lib/jvm");
  private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d+)");

  private OtherJdk() {}

  /** Without one, the calling test is skipped, or fails in CI. */
  static Path home() throws IOException {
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
    return found.lastEntry().getValue();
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
}
