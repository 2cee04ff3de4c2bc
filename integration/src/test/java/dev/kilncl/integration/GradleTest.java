package dev.kilncl.integration;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.integration.Manual.GETTING_STARTED;
import static dev.kilncl.integration.Manual.README;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Gradle runs offline, on what Maven has fetched, so it needs no mirror of its own. */
@ExtendWith(Installs.class)
final class GradleTest {
  /** A list of daemons of their own lets these tests stop theirs, and no other checkout's. */
  @TempDir private static Path daemons;

  private static boolean started;

  private final Installation kiln;
  private final Project project;

  GradleTest(Installation kiln, @TempDir Path folder) throws IOException {
    Machine.requireOpenCl();
    this.kiln = kiln;
    project = new Project(folder);
  }

  @AfterAll
  static void stopTheDaemon() throws IOException {
    if (started) {
      gradleIn(daemons).add("--stop").succeeds();
    }
  }

  @Test
  void readmeRunsWordForWord() throws IOException {
    project.withExample().write("build.gradle", README.block("Gradle", "groovy"));

    assertThat(gradle().addAll(README.arguments("Gradle", "gradle")).succeeds())
        .contains(Manual.promisedOutput());
  }

  @Test
  void namedModuleRunsOnJdk25() throws IOException {
    Path jdk = Machine.jdk(25);
    project
        .withExample()
        .asModule()
        .edit(
            Project.EXAMPLE,
            "device().name()",
            "device().name() + \" in \" + Ring.class.getModule() + \" on \" + Runtime.version().feature()")
        .write("build.gradle", README.block("Gradle", "groovy"))
        .append("build.gradle", GETTING_STARTED.block("A named module", "groovy"))
        .append("build.gradle", "java.toolchain.languageVersion = JavaLanguageVersion.of(25)\n");

    String output = gradle().add("run", "-Dorg.gradle.java.installations.paths=" + jdk).succeeds();

    assertThat(output).contains(Manual.promisedOutput());
    assertThat(output).contains(" in module demo on 25");
  }

  @Test
  void applicationAndTestsRunTheCodeOfEditedHelpers() throws IOException {
    String readme = README.block("Gradle", "groovy");
    project.copy("workspace");
    for (String build : new String[] {"lib/build.gradle", "app/build.gradle"}) {
      project.write(build, readme + project.read(build));
    }
    project.append("app/build.gradle", GETTING_STARTED.block("Kernels in tests", "groovy"));

    assertThat(buildAndRun()).contains(Workspace.output(3, 100));
    assertThat(project.read("app/build/test-results/test/TEST-demo.ScaleTest.xml"))
        .contains("tests=\"1\" skipped=\"0\" failures=\"0\"");

    Workspace.assertEditedHelpersRun(project, this::buildAndRun);
  }

  private String buildAndRun() throws IOException {
    return gradle()
        .add(":app:test", ":app:run", "-PkilnVersion=" + Installation.VERSION)
        .add("-PjunitVersion=" + Machine.property("junit.version"))
        .add("-PlombokVersion=" + kiln.toolVersion("lombok"))
        .succeeds();
  }

  private Command gradle() {
    Command gradle = gradleIn(project.folder());
    started = true;
    return gradle.add(
        "--offline",
        "--no-watch-fs",
        "--warning-mode=fail",
        "-Dmaven.repo.local=" + kiln.repository());
  }

  private static Command gradleIn(Path folder) {
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path caches =
        cache.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(cache);
    return new Command(folder, Machine.gradle())
        .with("GRADLE_USER_HOME", caches.resolve("kiln-tests/gradle-home").toString())
        .with("GRADLE_OPTS", Command.BUILD_JIT)
        .add("-Dorg.gradle.jvmargs=" + Command.BUILD_JIT)
        .add("-Dorg.gradle.daemon.registry.base=" + daemons)
        // Ends the daemon also if the tests are killed.
        .add("-Dorg.gradle.daemon.idletimeout=120000");
  }
}
