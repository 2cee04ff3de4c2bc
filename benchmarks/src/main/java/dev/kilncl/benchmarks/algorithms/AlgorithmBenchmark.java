package dev.kilncl.benchmarks.algorithms;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Times the algorithms. On NVIDIA's GPUs it then times the forms that other GPUs get, and the same
 * jobs in NVIDIA's libraries.
 */
public final class AlgorithmBenchmark {
  /** These are also timed in their portable forms. */
  private static final String PORTABLE =
      """
      sum:268435456 scan:268435456 sort:67108864 pairs:67108864 argMax:67108864 topK:67108864x100
      segments:67108864x4096 sumByKey:67108864x10000000 unique-sorted:67108864x10000000
      fft:65536x1024 fft:64x1048576 sgemm:4096x4096x4096 sgemm:8x4096x4096 hgemm:4096x4096x4096
      dgemm:4096x4096x4096
      """;

  private static final String LARGE =
      """
      sum:67108864 sum:268435456 scan:67108864 scan:268435456
      sort:67108864 sort:50000017 pairs:67108864 pairs:50000017 argMax:67108864 topK:67108864x100
      segments:67108864x16 segments:67108864x4096 segments:67108864x65536
      sumByKey:67108864x1000 sumByKey:67108864x10000000
      unique:67108864x10000000 unique-sorted:67108864x10000000
      lowerBound:16777216x16777216 gather:67108864 scatter:67108864
      fft:65536x1024 fft:65536x1000 fft:65536x1009 fft:64x1048576 fft:64x1000000 fft2:8192x8192
      realFft:65536x1024
      sgemm:4096x4096x4096 sgemm:4095x4095x4095 sgemm-tb:4096x4096x4096 sgemm:256x256x256x256
      sgemm:1x4096x4096 sgemm:8x4096x4096 sgemm:32x4096x4096 sgemm:64x4096x4096
      sgemm:4096x1x4096 sgemm:4096x64x4096 sgemm-tb:8x4096x4096 sgemm:37x4099x4001
      hgemm:4096x4096x4096 hgemm:4000x4000x4000 dgemm:4096x4096x4096 dgemm:4095x4095x4095
      """;

  private static final String SMALL =
      """
      sum:4194304 scan:4194304 sort:4194304 pairs:4194304 argMax:4194304 topK:4194304x100
      segments:4194304x256 sumByKey:4194304x1000 unique:4194304x1000 fft:1024x1024
      sgemm:512x512x512 hgemm:512x512x512
      """;

  private static final long BYTES_FOR_LARGE = 6L << 30;

  private AlgorithmBenchmark() {}

  /** Prints the time of each job among the arguments. */
  public static void main(String[] jobs) {
    try (DeviceContext context = DeviceContext.open()) {
      Stream.of(jobs).forEach(job -> System.out.println(new Job(job).time(context)));
    }
  }

  /** Prints a table, and returns whether all of Kiln's results were right. */
  public static boolean run(Device device) {
    boolean hasRoom =
        Math.min(device.memoryBytes(), Runtime.getRuntime().maxMemory()) >= BYTES_FOR_LARGE;
    List<String> jobs = split(device.isGpu() && hasRoom ? LARGE : SMALL);
    System.out.println("Device: " + device.name());
    List<Double> times;
    try (DeviceContext context = DeviceContext.open(device)) {
      times = jobs.stream().map(job -> new Job(job).time(context)).toList();
    }
    List<String> forced = split(PORTABLE).stream().filter(jobs::contains).toList();
    List<Double> portable = List.of();
    List<Double> vendor = List.of();
    try {
      if (device.name().contains("NVIDIA")) {
        portable = Programs.times(withoutPtx(), forced);
        vendor = Vendor.time(jobs);
      }
    } catch (IOException e) {
      System.out.println(
          "A column is left out. NVIDIA's needs nvcc on the PATH: " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    String row = "%-34s%10s%10s%8s%10s%8s%n";
    System.out.printf(row, "milliseconds", "Kiln", "NVIDIA", "share", "portable", "share");
    for (int i = 0; i < jobs.size(); i++) {
      double own = times.get(i);
      double rival = vendor.isEmpty() ? Double.NaN : vendor.get(i);
      int place = portable.isEmpty() ? -1 : forced.indexOf(jobs.get(i));
      double other = place < 0 ? Double.NaN : portable.get(place);
      System.out.printf(
          row,
          jobs.get(i),
          cell("%.4f", own, "WRONG"),
          cell("%.4f", rival, ""),
          cell("%.0f%%", 100 * rival / own, ""),
          cell("%.4f", other, place < 0 ? "" : "WRONG"),
          cell("%.0f%%", 100 * own / other, ""));
    }
    return Stream.concat(times.stream(), portable.stream()).noneMatch(time -> time.isNaN());
  }

  private static List<String> split(String jobs) {
    return List.of(jobs.strip().split("\\s+", -1));
  }

  private static String cell(String format, double value, String ifNone) {
    return Double.isNaN(value) ? ifNone : String.format(Locale.ROOT, format, value);
  }

  private static List<String> withoutPtx() {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "--enable-native-access=ALL-UNNAMED",
        "-Xmx" + Runtime.getRuntime().maxMemory(),
        "-Dkiln.test.withoutPtx=true",
        "-cp",
        System.getProperty("java.class.path"),
        AlgorithmBenchmark.class.getName());
  }
}
