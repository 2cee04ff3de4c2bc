package dev.kilncl.integration;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.integration.Manual.GETTING_STARTED;
import static dev.kilncl.integration.Manual.README;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Installs.class)
final class MavenTest {
  private final Installation kiln;
  private final Project project;

  MavenTest(Installation kiln, @TempDir Path folder) throws IOException {
    Machine.requireOpenCl();
    this.kiln = kiln;
    project = new Project(folder).write("pom.xml", README.block("Maven", "xml"));
  }

  @Test
  void readmeRunsWordForWord() throws IOException {
    project.withExample();

    assertThat(readmeCommand().succeeds()).contains(Manual.promisedOutput());
  }

  /** Maven's check for stale classes decides whether javac runs again at all. */
  @Test
  void moduleWithAnErrorInAKernelFailsUntilItIsMendedOnJdk25() throws IOException {
    Path jdk = Machine.jdk(25);
    project
        .withExample()
        .asModule()
        .edit(Project.EXAMPLE, "old[i] +", "\"text\".trim().length() +");
    long line =
        project.read(Project.EXAMPLE).lines().takeWhile(l -> !l.contains("text\"")).count() + 1;

    for (int run = 0; run < 2; run++) {
      assertThat(readmeCommand().on(jdk).fails())
          .containsMatch("Ring.java:\\[" + line + ",.*KILN010");
    }

    project.withExample();
    assertThat(readmeCommand().on(jdk).succeeds()).contains(Manual.promisedOutput());
  }

  @Test
  void shadedJarAndTestsRunTheCodeOfEditedHelpers() throws IOException {
    project
        .copy("workspace")
        .edit(
            "pom.xml",
            "<properties>",
            "<packaging>pom</packaging><modules><module>lib</module><module>app</module></modules><properties>")
        .edit("app/pom.xml", "<!-- One jar -->", GETTING_STARTED.block("One jar", "xml"));

    assertThat(maven().succeeds()).contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
    assertThat(runShadedJar()).contains(Workspace.output(3, 100));

    Workspace.assertEditedHelpersRun(
        project,
        () -> {
          maven().succeeds();
          return runShadedJar();
        });
  }

  private Command maven() throws IOException {
    return kiln.maven(project.folder())
        .add("package", "-Dkiln.version=" + Installation.VERSION)
        .add("-Djunit.version=" + Machine.property("junit.version"))
        .add("-Dlombok.version=" + kiln.toolVersion("lombok"));
  }

  private String runShadedJar() throws IOException {
    return new Command(project.folder(), Machine.THIS_JDK.resolve("bin/java"))
        .add(Command.QUICK_JIT, "-jar", "app/target/app-1.jar")
        .succeeds();
  }

  private Command readmeCommand() throws IOException {
    return kiln.maven(project.folder()).addAll(README.arguments("Maven", "mvn"));
  }
}
