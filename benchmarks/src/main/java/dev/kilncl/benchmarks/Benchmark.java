package dev.kilncl.benchmarks;

import dev.kilncl.benchmarks.algorithms.AlgorithmBenchmark;
import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.KilnException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jocl.CLException;
import org.jspecify.annotations.Nullable;

/** Runs the workloads named on the command line, or all of them, on the best device. */
public final class Benchmark {
  private static final List<Workload> WORKLOADS =
      List.of(new Saxpy(false), new Dot(), new Mandelbrot(), new Matmul(), new Saxpy(true));

  private static final String ALGORITHMS = "algorithms";

  private Benchmark() {}

  /** Exits with status 1 if the benchmark cannot run or if any result is wrong. */
  public static void main(String[] args) {
    List<String> known =
        Stream.concat(WORKLOADS.stream().map(Workload::name), Stream.of(ALGORITHMS)).toList();
    List<String> chosen = args.length == 0 ? known : List.of(args);
    if (!known.containsAll(chosen)) {
      exit("Name any of these workloads, or none to run them all: " + String.join(" ", known));
    }
    try {
      Device device = Device.best();
      if (!device.isOpenCl()) {
        exit("The benchmark needs an OpenCL device for the hand-written code.");
      }
      List<Workload> workloads =
          chosen.stream()
              .flatMap(name -> WORKLOADS.stream().filter(w -> w.name().equals(name)))
              .toList();
      boolean isCorrect = workloads.isEmpty() || run(device, workloads);
      if (chosen.contains(ALGORITHMS)) {
        isCorrect &= AlgorithmBenchmark.run(device);
      }
      if (!isCorrect) {
        exit("A result was wrong.");
      }
    } catch (KilnException | CLException e) {
      exit(e.getMessage());
    }
  }

  private static boolean run(Device device, List<Workload> workloads) {
    System.out.println("Device: " + device.name());
    System.out.printf(
        "Java %s on %d cores. Medians from launch to finish, with the data on the device.%n%n",
        Runtime.version(), Runtime.getRuntime().availableProcessors());
    System.out.println(Table.heading());
    var results = new ArrayList<Result>();
    for (Workload workload : workloads) {
      try (Bench bench = Bench.open(device)) {
        Result result = Result.measure(workload.name(), workload.prepare(bench));
        System.out.println(Table.row(result));
        results.add(result);
      }
    }
    System.out.println();
    results.forEach(result -> result.notes().forEach(System.out::println));
    return results.stream().allMatch(result -> result.wrong().isEmpty());
  }

  private static void exit(@Nullable String message) {
    System.err.println(message);
    System.exit(1);
  }
}
