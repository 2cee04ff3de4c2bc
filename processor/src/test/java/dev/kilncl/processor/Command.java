package dev.kilncl.processor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs another program to its end. */
final class Command {
  static final Path THIS_JDK = Path.of(System.getProperty("java.home"));

  /** Only there to end a hang. */
  private static final int DEADLINE_MINUTES = 5;

  record Result(int status, String output) {}

  private Command() {}

  static Result run(Path folder, List<String> command) throws IOException {
    Path log = Files.createTempFile(folder, "command", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", THIS_JDK.toString());
    // A JVM announces the first three in its output, and the last is meant for the outer build.
    List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "MAVEN_ARGS")
        .forEach(builder.environment()::remove);
    Process process = builder.start();
    try {
      boolean ended = process.waitFor(DEADLINE_MINUTES, TimeUnit.MINUTES);
      String output = new String(Files.readAllBytes(log), UTF_8);
      if (!ended) {
        throw new AssertionError(command + " did not end:\n" + output);
      }
      return new Result(process.exitValue(), output);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    } finally {
      process.destroyForcibly();
    }
  }
}
