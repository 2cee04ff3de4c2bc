package dev.kilncl.libraries;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The numeric methods of published libraries compile as they are, and match the JVM. */
final class LibraryWalkTest {
  /** The time of these grows with their arguments. */
  private static final String SLOW =
      "(?i).*(factorial|binomial|stirling|prime|bessel|natural|sequence|gamma|beta|ensure|exactp|\\.pow\\(.*(int|long)\\)).*";

  /** What a device lacks, or a stated limit. */
  private static final String TRUE_CAUSES = "(?s)\\[KILN0(10|11|14|19|20|25|26|37)].*";

  private static final int EVERY = Integer.getInteger("walk.every", 80);
  private static final int FIRST = Integer.getInteger("walk.first", 0);

  @Test
  void nineInTenCompileAndAllOfThoseMatch(@TempDir Path folder) throws Exception {
    assertThat(Device.best()).isNotEqualTo(Device.jvm());
    List<Probe> all = Catalogue.all();
    List<Probe> probes =
        IntStream.iterate(FIRST, n -> n < all.size(), n -> n + EVERY).mapToObj(all::get).toList();
    Compilation compilation = new Compilation(probes, folder);
    System.out.printf(
        "%d of %d methods compile%n", probes.size() - compilation.errors.size(), probes.size());

    List<String> differences = new ArrayList<>();
    try (DeviceContext context = DeviceContext.open(Device.best());
        URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      for (Probe probe :
          probes.stream().filter(each -> !compilation.errors.containsKey(each)).toList()) {
        String source = Files.readString(compilation.resource(probe, ".cl"));
        Class<?> type = loader.loadClass(compilation.className(probe));
        String difference =
            new Comparison(type, source, context, !probe.name().matches(SLOW)).difference();
        if (difference != null) {
          differences.add(probe.library() + ": " + probe.name() + " " + difference);
        }
      }
    }
    assertThat(differences).isEmpty();
    compilation.errors.forEach(
        (probe, error) -> assertWithMessage(probe.name()).that(error).matches(TRUE_CAUSES));
    assertThat(compilation.errors.size()).isAtMost(probes.size() / 10);
  }
}
