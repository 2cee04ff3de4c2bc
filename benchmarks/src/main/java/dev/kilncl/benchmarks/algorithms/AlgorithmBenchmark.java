package dev.kilncl.benchmarks.algorithms;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** Times the algorithms, and then the same jobs in CUB and cuBLAS where the device is NVIDIA's. */
public final class AlgorithmBenchmark {
  private static final List<Job> LARGE =
      List.of(
          new Job("sum", 1 << 26),
          new Job("sum", 1 << 28),
          new Job("scan", 1 << 26),
          new Job("scan", 1 << 28),
          new Job("sort", 1 << 26),
          new Job("sgemm", 4096),
          new Job("hgemm", 4096));

  private static final List<Job> SMALL =
      List.of(
          new Job("sum", 1 << 22),
          new Job("scan", 1 << 22),
          new Job("sort", 1 << 22),
          new Job("sgemm", 512),
          new Job("hgemm", 512));

  private static final long BYTES_FOR_LARGE = 6L << 30;

  private AlgorithmBenchmark() {}

  /** Prints a table, and returns whether all of Kiln's results were right. */
  public static boolean run(Device device) {
    boolean hasRoom =
        Math.min(device.memoryBytes(), Runtime.getRuntime().maxMemory()) >= BYTES_FOR_LARGE;
    List<Job> jobs = device.isGpu() && hasRoom ? LARGE : SMALL;
    System.out.println("Device: " + device.name());
    System.out.printf("%-8s%12s%14s%n", "work", "size", "Kiln");
    List<OptionalDouble> times = new ArrayList<>();
    try (DeviceContext context = DeviceContext.open(device)) {
      for (Job job : jobs) {
        OptionalDouble millis = job.time(context);
        times.add(millis);
        System.out.printf(
            Locale.ROOT,
            "%-8s%12d%11.4f ms  %s%n",
            job.work(),
            job.size(),
            millis.orElse(Double.NaN),
            millis.isPresent() ? "correct" : "WRONG");
      }
    }
    if (device.name().contains("NVIDIA")) {
      compare(jobs, times);
    }
    return times.stream().allMatch(OptionalDouble::isPresent);
  }

  private static void compare(List<Job> jobs, List<OptionalDouble> times) {
    try {
      List<Double> vendor = Vendor.time(jobs);
      System.out.printf("%n%-8s%12s%14s%16s%n", "work", "size", "CUB, cuBLAS", "Kiln's speed");
      for (int i = 0; i < jobs.size(); i++) {
        double share = 100 * vendor.get(i) / times.get(i).orElse(Double.NaN);
        System.out.printf(
            Locale.ROOT,
            "%-8s%12d%11.4f ms%15.0f%%%n",
            jobs.get(i).work(),
            jobs.get(i).size(),
            vendor.get(i),
            share);
      }
    } catch (IOException e) {
      System.out.println(
          "CUB and cuBLAS are left out. They need nvcc on the PATH: " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
