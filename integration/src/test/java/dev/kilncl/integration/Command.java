package dev.kilncl.integration;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Another program, whose kernels run on an OpenCL device. */
final class Command {
  /** These JVMs end before a better compiler would pay. */
  static final String QUICK_JIT = "-XX:TieredStopAtLevel=1";

  /**
   * For Maven and Gradle, which need the usual code cache. {@link #QUICK_JIT} cuts it to 48 MiB.
   */
  static final String BUILD_JIT = QUICK_JIT + " -XX:ReservedCodeCacheSize=240m";

  /** Only there to end a hang. */
  private static final int DEADLINE_MINUTES = 10;

  private final ProcessBuilder builder;

  Command(Path folder, Object program) {
    builder = new ProcessBuilder(new ArrayList<>(List.of(program.toString())));
    builder.directory(folder.toFile()).redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    // A JVM announces the first three in its output, and the rest are meant for the outer build.
    List.of(
            "JAVA_TOOL_OPTIONS",
            "JDK_JAVA_OPTIONS",
            "_JAVA_OPTIONS",
            "MAVEN_ARGS",
            "MAVEN_BASEDIR",
            "CLASSPATH")
        .forEach(environment::remove);
    environment.keySet().removeIf(name -> name.startsWith("GIT_"));
    environment.merge("MAVEN_OPTS", BUILD_JIT, (own, more) -> own + " " + more);
    environment.put("KILN_DEVICE", "opencl");
    on(Machine.THIS_JDK);
  }

  Command on(Path jdk) {
    return with("JAVA_HOME", jdk.toString())
        .with("PATH", jdk.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
  }

  Command with(String variable, String value) {
    builder.environment().put(variable, value);
    return this;
  }

  Command add(Object... arguments) {
    return addAll(List.of(arguments));
  }

  Command addAll(List<?> arguments) {
    arguments.forEach(argument -> builder.command().add(argument.toString()));
    return this;
  }

  /** Returns what it printed. */
  String succeeds() throws IOException {
    return run(true);
  }

  /** Returns what it printed. */
  String fails() throws IOException {
    return run(false);
  }

  private String run(boolean shouldSucceed) throws IOException {
    Path log = Files.createTempFile("kiln-command", ".log");
    Process process = builder.redirectOutput(log.toFile()).start();
    try {
      process.getOutputStream().close();
      boolean ended = process.waitFor(DEADLINE_MINUTES, TimeUnit.MINUTES);
      String output = new String(Files.readAllBytes(log), UTF_8);
      assertWithMessage(
              "%s should %s:\n%s", builder.command(), shouldSucceed ? "succeed" : "fail", output)
          .that(ended && (process.exitValue() == 0) == shouldSucceed)
          .isTrue();
      return output;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      Files.delete(log);
    }
  }
}
