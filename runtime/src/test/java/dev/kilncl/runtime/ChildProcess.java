package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertWithMessage;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A running {@link ChildJvm}. Closing it kills the child, if that has not ended. */
public final class ChildProcess implements AutoCloseable {
  /** The exit status after {@link #terminate}. */
  public static final int TERMINATED = 128 + 15;

  /** The exit status after {@link #kill}. */
  public static final int KILLED = File.separatorChar == '\\' ? 1 : 128 + 9;

  static final String CRASH_REPORT = "hs_err.log";

  /** Only turns a hang into a failure. */
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(5);

  /** The lines of standard output, and the text of standard error. */
  public record Output(List<String> out, String err) {}

  private final Path folder;
  private final Process process;

  ChildProcess(ProcessBuilder builder, Path folder) throws IOException {
    this.folder = folder;
    process =
        builder
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile())
            .start();
  }

  /** Waits until standard output has this line. */
  public void awaitLine(String line) throws IOException, InterruptedException {
    await(line, output -> output.out().contains(line));
  }

  /** Waits until standard error, where the log goes, contains this text. */
  public void awaitLog(String text) throws IOException, InterruptedException {
    await(text, output -> output.err().contains(text));
  }

  /** Writes a line to the child's standard input. */
  public void send(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
    process.getOutputStream().flush();
  }

  /** Sends SIGTERM. */
  public void terminate() {
    process.toHandle().destroy();
  }

  /** Sends SIGKILL. */
  public void kill() {
    process.toHandle().destroyForcibly();
  }

  /** Waits for the end, which must come with this status and without a crash report. */
  public Output awaitEnd(int status) throws IOException, InterruptedException {
    boolean ended = process.waitFor(PATIENCE_NANOS, TimeUnit.NANOSECONDS);
    Output output = output();
    if (Files.exists(folder.resolve(CRASH_REPORT))) {
      List<String> report = read(CRASH_REPORT).lines().limit(80).toList();
      assertWithMessage("the child crashed after %s:\n%s", output, String.join("\n", report))
          .fail();
    }
    assertWithMessage("the child ends, after %s", output).that(ended).isTrue();
    assertWithMessage("exit status, after %s", output).that(process.exitValue()).isEqualTo(status);
    return output;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private void await(String what, Predicate<Output> seen) throws IOException, InterruptedException {
    long start = System.nanoTime();
    boolean last = false;
    while (!seen.test(output())) {
      if (last) {
        assertWithMessage("the child never wrote \"%s\": %s", what, output()).fail();
      }
      last =
          process.waitFor(5, TimeUnit.MILLISECONDS) || System.nanoTime() - start > PATIENCE_NANOS;
    }
  }

  private Output output() throws IOException {
    return new Output(read("out").lines().toList(), read("err"));
  }

  private String read(String name) throws IOException {
    return new String(Files.readAllBytes(folder.resolve(name)), StandardCharsets.UTF_8);
  }
}
