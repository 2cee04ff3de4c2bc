package dev.kilncl.benchmarks.algorithms;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Builds and runs the CUDA program that times NVIDIA's libraries. */
final class Vendor {
  private Vendor() {}

  /**
   * Returns the median time of each job in milliseconds.
   *
   * @throws IOException if there is no {@code nvcc}, or the program fails
   */
  static List<Double> time(List<Job> jobs) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("kiln-vendor");
    Path source = folder.resolve("vendor.cu");
    Path program = folder.resolve("vendor");
    try (InputStream text = Objects.requireNonNull(Vendor.class.getResourceAsStream("vendor.cu"))) {
      Files.copy(text, source);
      run(
          List.of(
              "nvcc",
              "-O3",
              "-std=c++17",
              "-arch=native",
              "-o",
              program.toString(),
              source.toString(),
              "-lcublas"));
      List<String> command = new ArrayList<>(List.of(program.toString()));
      jobs.forEach(job -> command.addAll(List.of(job.work(), Integer.toString(job.size()))));
      return run(command).lines().map(Double::valueOf).toList();
    } finally {
      for (Path made : List.of(source, program, folder)) {
        Files.deleteIfExists(made);
      }
    }
  }

  private static String run(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command.get(0) + " ended with status " + process.exitValue());
    }
    return output;
  }
}
