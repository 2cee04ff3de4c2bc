package dev.kilncl.samples.demo;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.samples.picture.Picture;
import dev.kilncl.samples.picture.PictureReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs the samples on the best device, beside plain Java. The property {@code demo.output} names
 * the folder for the results, and {@code demo.terminal} says that standard error is a terminal.
 */
public final class Demo {
  /** Plain Java's pipeline needs the most: three records for each pixel, and some arrays. */
  private static final int HEAP_BYTES_PER_PIXEL = 160;

  private Demo() {}

  /** Exits with 1 if a check fails or the demo cannot run, and with 2 for wrong arguments. */
  public static void main(String[] args) {
    System.setProperty("java.awt.headless", "true");
    Path folder = Path.of(System.getProperty("demo.output", "demo-output"));
    System.exit(run(List.of(args), folder, System.out, System.err));
  }

  static int run(List<String> arguments, Path folder, PrintStream out, PrintStream err) {
    if (arguments.contains("-h") || arguments.contains("--help")) {
      out.println(Request.USAGE);
      return 0;
    }
    Request request;
    try {
      request = Request.parse(arguments);
    } catch (IllegalArgumentException e) {
      err.println(e.getMessage());
      err.println(Request.USAGE);
      return 2;
    }
    var progress = new Progress(err, Boolean.getBoolean("demo.terminal"), System::nanoTime);
    var report = new Report(out);
    try (var context = DeviceContext.open()) {
      Size size = request.size() == null ? Speed.suitableSize(context) : request.size();
      var reader = new PictureReader(maxPixels(size), err::println);
      Picture picture = request.picture() == null ? null : reader.read(request.picture());
      var output = OutputFolder.create(folder, request.picture());
      var gallery = new Gallery(context, size, progress, picture);
      report.begin(context.device(), size);
      for (Sample sample : request.samples()) {
        Outcome outcome = gallery.run(sample);
        progress.begin("saving " + sample.label());
        Path file = output.save(sample.label(), outcome.kiln().value());
        progress.clear();
        report.add(sample, outcome, file);
      }
      // Closing stores newly built programs in the disk cache, which takes PoCL a while.
      progress.begin("closing the device");
    } catch (IOException | KilnException e) {
      progress.clear();
      err.println(e.getMessage());
      return 1;
    }
    progress.clear();
    return report.end() ? 0 : 1;
  }

  private static int maxPixels(Size size) {
    int quick = size.pick(1 << 16, 1 << 22, 1 << 24, 1 << 24);
    return (int) Math.min(quick, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_PIXEL);
  }
}
