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

/** Keeps a kernel from running with a stale copy of another class's device code. */
public final class Needs {
  private final List<KernelSpec.Need> needs;
  private final UserClasses classes;
  private volatile boolean met;

  public Needs(KernelSpec kernel, UserClasses classes) {
    needs = kernel.needs();
    this.classes = classes;
  }

  /** Throws {@link KilnException} unless each function is as it was. Success is remembered. */
  public void check() {
    if (met) {
      return;
    }
    Map<String, Map<String, String>> byClass = new HashMap<>();
    for (KernelSpec.Need need : needs) {
      Map<String, String> hashes = byClass.computeIfAbsent(need.className(), this::fingerprints);
      if (!need.hash().equals(hashes.get(need.function()))) {
        throw classes.changed("The device code " + need.function() + " of " + need.className());
      }
    }
    met = true;
  }

  private Map<String, String> fingerprints(String className) {
    String resource = "META-INF/kiln/" + className + ".ir";
    try (InputStream stream = classes.load(className).getResourceAsStream("/" + resource)) {
      if (stream == null) {
        throw new KilnException(
            resource
                + " is missing, so Kiln cannot tell whether "
                + className
                + " has changed. Compile it with @DeviceCode and Kiln's processor, keep that file in its jar, and recompile "
                + classes.owner()
                + ".");
      }
      return read(
          resource, new BufferedReader(new InputStreamReader(stream, StandardCharsets.US_ASCII)));
    } catch (IOException e) {
      throw new KilnException("Could not read " + resource + ": " + e.getMessage(), e);
    }
  }

  /** Reads the lines that every version of the format starts with. */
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
