package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real Maven, whose check for stale classes decides whether javac runs again at all. */
final class MavenTest {
  private static final String POM =
      """
      <project xmlns="http://maven.apache.org/POM/4.0.0">
        <modelVersion>4.0.0</modelVersion>
        <groupId>demo</groupId>
        <artifactId>demo</artifactId>
        <version>1</version>
        <properties>
          <maven.compiler.release>17</maven.compiler.release>
          <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
        </properties>
        <build>
          <plugins>
            <plugin>
              <artifactId>maven-resources-plugin</artifactId>
              <version>%s</version>
            </plugin>
            <plugin>
              <artifactId>maven-compiler-plugin</artifactId>
              <version>%s</version>
              <configuration>
                <compilerArgs>
                  <arg>-processorpath</arg>
                  <arg>${kiln.processor}</arg>
                  <arg>-classpath</arg>
                  <arg>${project.build.outputDirectory}${path.separator}${kiln.runtime}</arg>
                </compilerArgs>
              </configuration>
            </plugin>
          </plugins>
        </build>
      </project>
      """;

  @TempDir private Path folder;

  @Test
  void buildThatFailedOnAKernelFailsAgainUntilItIsMended() throws IOException {
    Project project = new Project(folder);
    Files.writeString(
        folder.resolve("pom.xml"),
        POM.formatted(version("maven-resources-plugin"), version("maven-compiler-plugin")));
    project.write("demo/Fill.java", Sources.REFUSED_FILL);

    for (String run : List.of("first run", "second run")) {
      Command.Result failed = compile();
      assertWithMessage(run)
          .that(failed.output())
          .containsMatch("Fill.java:\\[" + Sources.FILL_LINE + ",.*KILN012");
      assertWithMessage(run).that(failed.status()).isEqualTo(1);
    }

    project.write("demo/Fill.java", Sources.VALID_FILL);
    Command.Result mended = compile();

    assertWithMessage("%s", mended.output()).that(mended.status()).isEqualTo(0);
    assertThat(project.outputs().keySet())
        .containsAtLeast("demo/Fill.class", "demo/Fill.cl", "demo/Fill.kiln");
  }

  private Command.Result compile() throws IOException {
    // Surefire passes these two on. An IDE does not, and then Maven's defaults serve.
    String home = System.getProperty("maven.home");
    String repository = System.getProperty("localRepository");
    List<String> command = new ArrayList<>();
    command.add(home == null ? "mvn" : Path.of(home, "bin", "mvn").toString());
    if (repository != null) {
      command.add("-Dmaven.repo.local=" + repository);
    }
    command.add("-Dkiln.processor=" + Libraries.join(Libraries.PROCESSOR));
    command.add("-Dkiln.runtime=" + Libraries.join(Libraries.RUNTIME));
    command.addAll(List.of("--offline", "--batch-mode", "--quiet", "compile"));
    return Command.run(folder, command);
  }

  /** The version that Kiln's own build has used, and that is therefore there offline. */
  private static String version(String plugin) throws IOException {
    Matcher version =
        Pattern.compile(plugin + "</artifactId>\\s*<version>([^<]+)")
            .matcher(Files.readString(Path.of("../pom.xml")));
    assertWithMessage("a version of %s", plugin).that(version.find()).isTrue();
    return version.group(1);
  }
}
