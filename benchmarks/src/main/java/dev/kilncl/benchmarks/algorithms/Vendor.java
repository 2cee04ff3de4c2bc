package dev.kilncl.benchmarks.algorithms;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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
  static List<Double> time(List<String> jobs) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("kiln-vendor");
    Path source = folder.resolve("vendor.cu");
    Path program = folder.resolve("vendor");
    try (InputStream text = Objects.requireNonNull(Vendor.class.getResourceAsStream("vendor.cu"))) {
      Files.copy(text, source);
      Programs.run(
          List.of(
              "nvcc",
              "-O3",
              "-std=c++17",
              "-arch=native",
              "-o",
              program.toString(),
              source.toString(),
              "-lcublas",
              "-lcufft"));
      return Programs.times(List.of(program.toString()), jobs);
    } finally {
      for (Path made : List.of(source, program, folder)) {
        Files.deleteIfExists(made);
      }
    }
  }
}
