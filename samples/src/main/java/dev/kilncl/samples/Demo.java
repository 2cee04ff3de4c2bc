package dev.kilncl.samples;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.KilnException;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the samples on the best device, beside plain parallel Java. The one optional argument is a
 * picture to blur, and the property {@code demo.output} names the folder for the results.
 */
public final class Demo {
  private static final int VECTOR_LENGTH = 1 << 24;

  private Demo() {}

  /** Exits with status 1 if the demo cannot run or if any results differ. */
  public static void main(String[] args) {
    System.setProperty("java.awt.headless", "true");
    try {
      if (args.length > 1) {
        exit("Name at most one picture.");
      }
      Picture picture = args.length == 1 ? Picture.read(Path.of(args[0])) : null;
      if (!run(Device.best(), picture, Path.of(System.getProperty("demo.output", ".")))) {
        exit("Kiln's results differ from Java's.");
      }
    } catch (IOException | InvalidPathException | KilnException e) {
      exit(e.getMessage());
    }
  }

  private static boolean run(Device device, @Nullable Picture picture, Path folder)
      throws IOException {
    introduce(device);
    var mandelbrot = new Picture(1500, 1000);
    Picture sharp = picture == null ? mandelbrot : picture;
    var blurred = new Picture(sharp.width, sharp.height);

    boolean agree = true;
    try (var context = DeviceContext.open(device)) {
      var comparisons = new Comparisons(context);
      System.out.println(Comparison.heading());
      agree &= print(comparisons.saxpy(VECTOR_LENGTH));
      agree &= print(comparisons.dot(VECTOR_LENGTH));
      agree &= print(comparisons.mandelbrot(mandelbrot));
      agree &= print(comparisons.blur(sharp, blurred));
    }

    System.out.println();
    System.out.println("Pictures:");
    save(mandelbrot, folder.resolve("mandelbrot.png"));
    save(blurred, folder.resolve("blur.png"));
    System.out.println("Generated OpenCL C:");
    for (Class<?> kernels : List.of(Blas.class, Mandelbrot.class, Blur.class)) {
      System.out.println("  " + generatedSource(kernels));
    }
    return agree;
  }

  private static void introduce(Device device) {
    System.out.println("Device: " + device.name());
    if (Device.all().isEmpty()) {
      System.out.println(
          """
          No OpenCL driver was found, so the kernels run as plain Java.
          For a GPU, install its maker's driver. For the CPU, on Debian or Ubuntu:
            sudo apt-get install pocl-opencl-icd""");
    }
    System.out.printf(
        "Times are medians after warming up. Java has %d cores; (2.0x) is twice its speed.%n%n",
        Runtime.getRuntime().availableProcessors());
  }

  private static boolean print(Comparison comparison) {
    System.out.println(comparison.row());
    return comparison.agrees();
  }

  private static void save(Picture picture, Path file) throws IOException {
    picture.write(file);
    System.out.println("  " + file.toAbsolutePath().normalize());
  }

  private static String generatedSource(Class<?> kernels) {
    URL url = Objects.requireNonNull(kernels.getResource(kernels.getSimpleName() + ".cl"));
    String location = url.toString();
    return url.getProtocol().equals("file") ? Path.of(URI.create(location)).toString() : location;
  }

  private static void exit(@Nullable String message) {
    System.err.println(message);
    System.exit(1);
  }
}
