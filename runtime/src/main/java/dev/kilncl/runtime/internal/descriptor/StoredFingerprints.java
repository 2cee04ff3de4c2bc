package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.KilnException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Checks the {@code needs} lines of a version 1 descriptor, against lists in the libraries. */
final class StoredFingerprints {
  private final UserClasses classes;

  StoredFingerprints(UserClasses classes) {
    this.classes = classes;
  }

  void check(List<KernelSpec.Copy> needs) {
    Map<String, Map<String, String>> byClass = new HashMap<>();
    for (KernelSpec.Copy need : needs) {
      Map<String, String> hashes = byClass.computeIfAbsent(need.className(), this::fingerprints);
      if (!need.hash().equals(hashes.get(need.member()))) {
        throw classes.changed("The device code " + need.member() + " of " + need.className());
      }
    }
  }

  private Map<String, String> fingerprints(String className) {
    String resource = "META-INF/kiln/" + className + ".ir";
    try (InputStream stream = classes.load(className).getResourceAsStream("/" + resource)) {
      if (stream == null) {
        throw new KilnException(
            resource
                + " is missing, so Kiln cannot tell whether "
                + className
                + " has changed. Recompile "
                + classes.owner()
                + ".");
      }
      return read(
          resource, new BufferedReader(new InputStreamReader(stream, StandardCharsets.US_ASCII)));
    } catch (IOException e) {
      throw new KilnException("Could not read " + resource + ": " + e.getMessage(), e);
    }
  }

  /** Reads the lines that the file starts with. */
  private static Map<String, String> read(String resource, BufferedReader reader)
      throws IOException {
    Line header = new Line(resource, 1, Objects.requireNonNullElse(reader.readLine(), ""));
    header.require(header.accept("kiln-ir"), "it is not Kiln's stored device code");
    Map<String, String> hashes = new HashMap<>();
    for (int number = 2; ; number++) {
      Line line = new Line(resource, number, Objects.requireNonNullElse(reader.readLine(), ""));
      if (!line.accept("fingerprint")) {
        return hashes;
      }
      hashes.put(line.text(), line.word());
    }
  }
}
