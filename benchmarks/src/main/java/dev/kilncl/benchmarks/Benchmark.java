package dev.kilncl.benchmarks;

import com.google.gson.GsonBuilder;
import dev.kilncl.benchmarks.algorithms.AlgorithmBenchmark;
import dev.kilncl.benchmarks.classics.Classics;
import dev.kilncl.benchmarks.costs.Costs;
import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Chart;
import dev.kilncl.benchmarks.harness.Result;
import dev.kilncl.benchmarks.harness.Section;
import dev.kilncl.benchmarks.harness.Table;
import dev.kilncl.benchmarks.harness.Workload;
import dev.kilncl.benchmarks.loops.Loops;
import dev.kilncl.benchmarks.objects.ObjectCosts;
import dev.kilncl.benchmarks.products.Products;
import dev.kilncl.benchmarks.programs.Programs;
import dev.kilncl.benchmarks.suite.Suite;
import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.KilnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jocl.CLException;
import org.jspecify.annotations.Nullable;

/** Runs the sections or workloads named on the command line, or all, on the best device. */
public final class Benchmark {
  private static final List<Section> SECTIONS =
      List.of(
          Suite.ON_DEVICE,
          Suite.ON_JVM,
          Loops.ALL,
          Classics.ALL,
          Classics.GROUPS,
          Products.ALL,
          ObjectCosts.ALL,
          Programs.ALL,
          Costs.ALL);
  private static final String ALGORITHMS = "algorithms";
  private static final Path OUTPUT =
      Path.of(System.getProperty("benchmark.output", "benchmark-output"));

  private Benchmark() {}

  /** Exits with status 1 if the benchmark cannot run or if any result is wrong. */
  public static void main(String[] args) {
    Set<String> known = new LinkedHashSet<>();
    for (Section section : SECTIONS) {
      known.add(section.name());
      section.workloads().forEach(workload -> known.add(workload.name()));
    }
    known.add(ALGORITHMS);
    Set<String> chosen = args.length == 0 ? known : Set.copyOf(List.of(args));
    if (!known.containsAll(chosen)) {
      exit("Name any of these, or none to run them all: " + String.join(" ", known));
    }
    try {
      Device device = Device.best();
      if (!device.isOpenCl()) {
        exit("The benchmark needs an OpenCL device for the hand-written code.");
      }
      boolean isCorrect = run(device, chosen);
      if (chosen.contains(ALGORITHMS)) {
        isCorrect &= AlgorithmBenchmark.run(device);
      }
      if (!isCorrect) {
        exit("A result was wrong.");
      }
    } catch (KilnException | CLException e) {
      exit(e.getMessage());
    } catch (IOException e) {
      exit("Could not write the results to " + OUTPUT + ": " + e);
    }
  }

  private static boolean run(Device device, Set<String> chosen) throws IOException {
    String java =
        Runtime.version() + " on " + Runtime.getRuntime().availableProcessors() + " cores";
    System.out.printf("%s, Java %s. Medians in milliseconds.%n%n", device.name(), java);
    Map<String, List<Result>> all = new LinkedHashMap<>();
    for (Section section : SECTIONS) {
      List<Workload> workloads =
          section.workloads().stream()
              .filter(each -> chosen.contains(section.name()) || chosen.contains(each.name()))
              .toList();
      if (!workloads.isEmpty()) {
        all.put(section.name(), run(device, section, workloads));
      }
    }
    if (!all.isEmpty()) {
      write(new Report(device.name(), java, all));
    }
    return all.values().stream().flatMap(List::stream).allMatch(each -> each.wrong().isEmpty());
  }

  private static List<Result> run(Device device, Section section, List<Workload> workloads) {
    Table table = new Table(section);
    System.out.println(table.heading());
    var results = new ArrayList<Result>();
    for (Workload workload : workloads) {
      try (Bench bench = Bench.open(device)) {
        Result result = Result.measure(workload.name(), workload.prepare().apply(bench));
        System.out.println(table.row(result));
        results.add(result);
      }
    }
    if (!section.equals(Costs.ALL)) {
      System.out.println(table.means(results));
    }
    System.out.println();
    results.forEach(result -> result.notes().forEach(System.out::println));
    System.out.println();
    return results;
  }

  private record Report(String device, String java, Map<String, List<Result>> sections) {}

  private static void write(Report report) throws IOException {
    Files.createDirectories(OUTPUT);
    String json = new GsonBuilder().setPrettyPrinting().create().toJson(report);
    System.out.println("Wrote " + Files.writeString(OUTPUT.resolve("results.json"), json + "\n"));
    List<Result> suite = report.sections().get(Suite.ON_DEVICE.name());
    if (suite != null) {
      String chart = Chart.of(report.device(), suite);
      System.out.println("Wrote " + Files.writeString(OUTPUT.resolve("suite.svg"), chart));
    }
  }

  private static void exit(@Nullable String message) {
    System.err.println(message);
    System.exit(1);
  }
}
