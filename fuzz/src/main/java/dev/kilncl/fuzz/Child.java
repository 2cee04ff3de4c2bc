package dev.kilncl.fuzz;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The parent's handle on a {@link Worker}. */
final class Child implements AutoCloseable {
  /** How long one kernel may take, with the build of its batch, on a busy machine. */
  private static final int PATIENCE_SECONDS = 300;

  private static final int EXIT_SECONDS = 10;
  private static final int MAX_OUTPUT = 4000;

  /**
   * Oclgrind's compiler prints the first whatever the build options say, and Kiln logs the second
   * when a build is slow.
   */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "\\d+ warnings? generated\\.|The thread .* has waited .* for the build of .*");

  /** Queued when the process's output ends. No line is equal to it. */
  private static final String END = "\n";

  /**
   * What became of a batch.
   *
   * @param passed the encoded counts of each seed that passed
   * @param problems all that went wrong, in order
   */
  record Verdict(Map<Long, String> passed, List<String> problems) {}

  private record Message(Worker.Answer kind, String text) {}

  private final Path scratch;
  private final Process process;
  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

  /** What the process has printed besides answers, such as the reports of Oclgrind. */
  private final StringBuilder output = new StringBuilder();

  Child() throws IOException {
    scratch = Files.createTempDirectory("kiln-fuzz");
    ProcessBuilder builder = new ProcessBuilder(command(scratch)).redirectErrorStream(true);
    // No kernel is ever built twice, so the drivers' caches would only fill the disk.
    builder.environment().put("POCL_CACHE_DIR", scratch.resolve("pocl").toString());
    builder.environment().put("CUDA_CACHE_DISABLE", "1");
    builder.environment().put("MESA_SHADER_CACHE_DISABLE", "true");
    builder.environment().put("KILN_CACHE", "off");
    process = builder.start();
    Thread reader = new Thread(this::read, "fuzz-reader");
    reader.setDaemon(true);
    reader.start();
  }

  private static List<String> command(Path scratch) {
    String device = System.getProperty("kiln.device", System.getenv("KILN_DEVICE"));
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "--enable-native-access=ALL-UNNAMED",
        "-Dkiln.test.schedules=true",
        // The optimising compiler drops the message and the frames of an exception that is hot.
        "-XX:TieredStopAtLevel=1",
        // The usual size, which the option above cuts to 48 MiB.
        "-XX:ReservedCodeCacheSize=240m",
        "-XX:+UseSerialGC",
        "-Xmx1g",
        "-XX:ErrorFile=" + scratch.resolve("crash.log"),
        "-XX:-CreateCoredumpOnCrash",
        "-Djava.util.logging.SimpleFormatter.format=%5$s%6$s%n",
        // Falling back to the JVM device would compare the JVM with itself.
        "-Dkiln.device=" + (device == null || device.isBlank() ? "opencl" : device),
        "-cp",
        System.getProperty("java.class.path"),
        Worker.class.getName(),
        scratch.toString());
  }

  /** Waits until the worker has found its device, and returns the device's name. */
  String awaitDevice() throws IOException, InterruptedException {
    Message message = next();
    if (message.kind() != Worker.Answer.READY) {
      throw new IOException("The worker did not start. " + message.text() + "\n" + output);
    }
    output.setLength(0);
    return message.text();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  Verdict run(Batch batch) throws IOException, InterruptedException {
    process
        .getOutputStream()
        .write(
            (batch.family() + " " + batch.from() + " " + batch.count() + "\n")
                .getBytes(StandardCharsets.UTF_8));
    process.getOutputStream().flush();
    Verdict verdict = new Verdict(new HashMap<>(), new ArrayList<>());
    for (long seed = batch.from(); ; seed++) {
      Message message = next();
      boolean passed = message.kind() == Worker.Answer.PASSED;
      String problem = passed ? "" : message.text();
      if (!output.isEmpty()) {
        problem = (problem + "\nThe process printed:\n" + output).strip();
        output.setLength(0);
      }
      if (!problem.isEmpty()) {
        verdict.problems().add(problem);
      } else if (passed) {
        verdict.passed().put(seed, message.text());
      }
      if (message.kind() == Worker.Answer.DONE) {
        return verdict;
      }
    }
  }

  /** Returns the next answer. A crash or a hang ends the process, and reads as the batch's end. */
  private Message next() throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (true) {
      String line = lines.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (line == null || deadline - System.nanoTime() < 0) {
        process.destroyForcibly().waitFor();
        return new Message(Worker.Answer.DONE, "No answer came in " + PATIENCE_SECONDS + " s.");
      } else if (line.equals(END)) {
        return new Message(
            Worker.Answer.DONE, "The JVM ended with status " + process.waitFor() + ".");
      } else if (line.startsWith(Worker.MARK)) {
        String[] words = line.split(" ", -1);
        String text = new String(Base64.getDecoder().decode(words[2]), StandardCharsets.UTF_8);
        return new Message(Worker.Answer.valueOf(words[1]), text);
      } else if (output.length() < MAX_OUTPUT && !HARMLESS.matcher(line).matches()) {
        output.append(line).append('\n');
      }
    }
  }

  private void read() {
    try (BufferedReader reader = process.inputReader(StandardCharsets.UTF_8)) {
      reader.lines().forEach(lines::add);
    } catch (IOException | UncheckedIOException e) {
      lines.add(e.toString());
    }
    lines.add(END);
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().completeOnTimeout(process, EXIT_SECONDS, TimeUnit.SECONDS).join();
    process.destroyForcibly().onExit().join();
    try (Stream<Path> files = Files.walk(scratch)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
