package dev.kilncl.samples.demo;

import dev.kilncl.runtime.Device;
import dev.kilncl.samples.Mandelbrot;
import java.io.PrintStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Prints the demo's table as its rows arrive, and keeps the verdict. */
final class Report {
  private static final String ROW = "%-11s %-29s %9s %11s %8s  %s%n";

  private final PrintStream out;
  private final List<Path> files = new ArrayList<>();
  private final List<String> failed = new ArrayList<>();
  private boolean estimated;

  Report(PrintStream out) {
    this.out = out;
  }

  void begin(Device device, Size size) {
    out.println("Device: " + device.name());
    if (!device.isOpenCl()) {
      out.println("The kernels run as Java methods, without OpenCL.");
    }
    out.printf(
        Locale.ROOT,
        "Size: %s. Kiln's times include its copies. Plain Java runs on %d cores.%n%n",
        size.name().toLowerCase(Locale.ROOT),
        Runtime.getRuntime().availableProcessors());
    out.printf(ROW, "sample", "work", "Kiln", "plain Java", "speed", "check");
  }

  void add(Sample sample, Outcome outcome, Path file) {
    double kiln = outcome.kiln().seconds();
    double java = outcome.javaSeconds() / outcome.javaShare();
    boolean partly = outcome.javaShare() < 1;
    String share = String.format(Locale.ROOT, " (%.0f%%)", 100 * outcome.javaShare());
    out.printf(
        ROW,
        sample.label(),
        outcome.work(),
        duration(kiln),
        (partly ? "~" : "") + duration(java),
        String.format(Locale.ROOT, java < 10 * kiln ? "%.1fx" : "%.0fx", java / kiln),
        outcome.agrees() ? "passed" + (partly ? share : "") : "FAILED");
    estimated |= partly;
    files.add(file);
    if (!outcome.agrees()) {
      failed.add(sample.label());
    }
  }

  /** Returns whether every check passed. */
  boolean end() {
    if (estimated) {
      out.println();
      out.println("~ Plain Java repeated the share in brackets, and its time is scaled up.");
    }
    out.println();
    out.println("Pictures:");
    files.forEach(file -> out.println("  " + file));
    out.println("Each sample's OpenCL C is beside its class, such as:");
    out.println("  " + generatedSource());
    if (!failed.isEmpty()) {
      out.println();
      out.println("Kiln's results differ from Java's in: " + String.join(", ", failed));
    }
    return failed.isEmpty();
  }

  private static String duration(double seconds) {
    if (seconds >= 1) {
      return String.format(Locale.ROOT, "%.1f s", seconds);
    }
    return String.format(Locale.ROOT, seconds < 0.01 ? "%.2f ms" : "%.0f ms", 1000 * seconds);
  }

  private static String generatedSource() {
    URL url = Objects.requireNonNull(Mandelbrot.class.getResource("Mandelbrot.cl"));
    String location = url.toString();
    return url.getProtocol().equals("file") ? Path.of(URI.create(location)).toString() : location;
  }
}
