package dev.kilncl.benchmarks.harness;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Optional;
import java.util.stream.Stream;
import org.jocl.cl_mem;

/** One device, opened by each rival. Closing it frees a workload's data. */
public record Bench(
    DeviceContext kiln, PlainOpenCl plain, Optional<Aparapi> aparapi, Deque<Runnable> cleanUps)
    implements AutoCloseable {
  public static Bench open(Device device) {
    DeviceContext kiln = DeviceContext.open(device);
    try {
      return new Bench(
          kiln, PlainOpenCl.open(device.name()), Aparapi.open(device.name()), new ArrayDeque<>());
    } catch (RuntimeException e) {
      kiln.close();
      throw e;
    }
  }

  /** Whether the device and the heap suit the full sizes. */
  public boolean isLarge() {
    return plain.isGpu()
        && Math.min(plain.memoryBytes(), Runtime.getRuntime().maxMemory()) >= 6L << 30;
  }

  /** Returns a folder that is deleted with this. */
  public Path newFolder() {
    try {
      Path folder = Files.createTempDirectory("kiln-benchmark");
      cleanUps.push(() -> delete(folder));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds the wait for the device to a Kiln launch. */
  public Runnable finished(Runnable launch) {
    return () -> {
      launch.run();
      kiln.finish();
    };
  }

  /** Enters the driver's copy of a buffer, which is as fast as the device moves memory. */
  public Contender copy(float[] values) {
    cl_mem in = plain.upload(values);
    cl_mem out = plain.allocate(values.length);
    Runnable copy =
        () -> {
          plain.copy(in, out, values.length);
          plain.finish();
        };
    return new Contender(Team.JOCL, () -> {}, copy, () -> plain.holds(out, values));
  }

  @Override
  public void close() {
    try (kiln;
        plain) {
      cleanUps.forEach(Runnable::run);
      aparapi.ifPresent(Aparapi::close);
    }
  }

  private static void delete(Path folder) {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
