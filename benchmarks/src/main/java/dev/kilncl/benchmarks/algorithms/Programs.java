package dev.kilncl.benchmarks.algorithms;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** Runs other programs. */
final class Programs {
  private Programs() {}

  /** Runs one that takes jobs as its last arguments, and prints a line with the time of each. */
  static List<Double> times(List<String> command, List<String> jobs)
      throws IOException, InterruptedException {
    return run(Stream.concat(command.stream(), jobs.stream()).toList())
        .lines()
        .map(Double::valueOf)
        .toList();
  }

  static String run(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command.get(0) + " ended with status " + process.exitValue());
    }
    return output;
  }
}
