package dev.kilncl.integration;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.integration.Manual.GETTING_STARTED;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compilers on the command line, without a build tool. */
@ExtendWith(Installs.class)
final class CompilersTest {
  private final Installation kiln;
  private final Project project;

  CompilersTest(Installation kiln, @TempDir Path folder) throws IOException {
    this.kiln = kiln;
    project = new Project(folder);
  }

  @ParameterizedTest(name = "JDK {0}")
  @ValueSource(ints = {17, 25})
  void manualsCommandsRunWithoutWarnings(int release) throws IOException {
    Machine.requireOpenCl();
    Path jdk = Machine.jdk(release);
    project
        .withExample()
        .write(
            "src/main/java/demo/Norm.java",
            GETTING_STARTED.block("Keeping data on the device", "java"));
    String script = GETTING_STARTED.block("Plain javac", "sh").replace("~/.m2/repository", "$1");

    String output =
        new Command(project.folder(), "bash")
            .on(jdk)
            .add("-euc", script, "bash", kiln.repository())
            .succeeds();

    assertThat(output).startsWith(Manual.promisedOutput());
    assertThat(output.lines().toList()).hasSize(1);
    assertThat(java(jdk).add("-cp", "classes:lib/*", "demo.Norm").succeeds()).isEqualTo("10.0\n");
  }

  @Test
  void namedModuleNeedsOnlyTheRuntime() throws IOException {
    Machine.requireOpenCl();
    Path jdk = Machine.jdk(17);
    project.withExample().asModule();

    javac(jdk)
        .add(
            "-Xlint:all", "-Werror", "-p", path(runtime()), "-processorpath", kiln.jar("processor"))
        .addAll(project.filesIn("src"))
        .succeeds();
    String output =
        new Command(project.folder(), jdk.resolve("bin/java"))
            .add("--enable-native-access=jocl,com.sun.jna")
            .add("-p", "classes:" + path(runtime()), "-m", "demo/demo.Ring")
            .succeeds();

    assertThat(output).startsWith(Manual.promisedOutput());
  }

  @ParameterizedTest(name = "JDK {0}, Kiln first: {1}")
  @CsvSource({"17, true", "25, false"})
  void worksBesideLombokAndErrorProne(int release, boolean kilnFirst) throws IOException {
    Machine.requireOpenCl();
    Path jdk = Machine.jdk(release);
    project.copy("workspace");
    List<Path> libraries = runtime();
    libraries.addAll(List.of(kiln.jar("algorithms"), kiln.tool("lombok")));
    List<Path> processors = new ArrayList<>(kiln.tools());
    processors.add(kilnFirst ? 0 : processors.size(), kiln.jar("processor"));
    Command javac = javac(jdk);
    // Error Prone's own flags, which Kiln's build needs too.
    for (String flag : Files.readAllLines(Machine.CHECKOUT.resolve(".mvn/jvm.config"))) {
      javac.add("-J" + flag);
    }

    String findings =
        javac
            .add("-Xlint:all", "-XDcompilePolicy=simple", "--should-stop=ifError=FLOW")
            // That check crashes on the message that Lombok writes for @NonNull.
            .add(
                "-Xplugin:ErrorProne -Xep:StringConcatToTextBlock:OFF -XepAllErrorsAsWarnings -XepOpt:NullAway:AnnotatedPackages=demo,library")
            .add("-cp", path(libraries), "-processorpath", path(processors))
            .addAll(project.filesIn("lib/src/main"))
            .addAll(project.filesIn("app/src/main"))
            .succeeds();

    assertThat(findings).containsMatch("Ring.java:\\d+: warning: \\[NullAway]");
    assertThat(findings).doesNotContainMatch("Launcher\\.java|KilnStamp\\.java|\\[path]");
    assertThat(java(jdk).add("-cp", "classes:" + path(libraries), "demo.Ring").succeeds())
        .contains(Workspace.output(3, 100));
  }

  @ParameterizedTest(name = "Kiln first: {0}")
  @ValueSource(booleans = {true, false})
  void worksBesideAProcessorWithAnotherJavaPoet(boolean kilnFirst) throws IOException {
    Machine.requireOpenCl();
    Path jdk = Machine.jdk(17);
    Path javaPoet = kiln.tool("javapoet");
    project.withExample().copy("neighbour");
    new Command(project.folder(), jdk.resolve("bin/javac"))
        .add("-J" + Command.QUICK_JIT, "-cp", javaPoet, "neighbour/Neighbour.java")
        .succeeds();
    List<Path> processors = new ArrayList<>(List.of(Path.of("neighbour"), javaPoet));
    processors.add(kilnFirst ? 0 : processors.size(), kiln.jar("processor"));

    javac(jdk)
        .add("-cp", path(runtime()), "-processorpath", path(processors))
        .add("-processor", "Neighbour,dev.kilncl.processor.KilnProcessor")
        .addAll(project.filesIn("src"))
        .succeeds();

    assertThat(project.read("classes/demo/Versions.java"))
        .contains("JAVAPOET = \"" + kiln.toolVersion("javapoet") + "\"");
    assertThat(java(jdk).add("-cp", "classes:" + path(runtime()), "demo.Ring").succeeds())
        .startsWith(Manual.promisedOutput());
  }

  /** Eclipse may run on a Java runtime that has no javac. */
  @ParameterizedTest
  @ValueSource(strings = {"--add-modules=jdk.compiler", "--limit-modules=java.se,jdk.zipfs"})
  void eclipsesCompilerGivesOneMessage(String modules) throws IOException {
    project
        .withExample()
        .write(
            "src/main/java/demo/Norm.java",
            GETTING_STARTED.block("Keeping data on the device", "java"));

    String output =
        java(Machine.THIS_JDK)
            .add(modules, "-jar", kiln.tool("ecj"), "-17", "-d", "classes")
            .add("-cp", path(runtime()), "-processorpath", kiln.jar("processor"))
            .addAll(project.filesIn("src"))
            .fails();

    assertThat(output).containsMatch("\\[KILN009] .* with javac\\.");
    assertThat(output).endsWith("\n1 problem (1 error)\n");
  }

  private List<Path> runtime() throws IOException {
    return new ArrayList<>(
        List.of(kiln.jar("runtime"), kiln.jar("annotations"), kiln.tool("jocl"), kiln.tool("jna")));
  }

  private Command javac(Path jdk) {
    return new Command(project.folder(), jdk.resolve("bin/javac"))
        .add("-J" + Command.QUICK_JIT, "-d", "classes");
  }

  private Command java(Path jdk) {
    return new Command(project.folder(), jdk.resolve("bin/java"))
        .add(Command.QUICK_JIT, "--enable-native-access=ALL-UNNAMED");
  }

  private static String path(List<Path> jars) {
    return jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }
}
