package dev.kilncl.processor.store;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Unit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The file that holds a {@link Unit} in a jar. {@code docs/formats.md} describes it. */
public final class StoredUnit {
  private static final String HEADER = "kiln-ir ";
  private static final int VERSION = 1;

  private StoredUnit() {}

  /** Where the unit of a top-level class is kept. In a jar, javac sees only packages' folders. */
  public static String path(String className) {
    return className.replace('.', '/') + ".ir";
  }

  /** Where the runtime finds the unit's head. No module hides what is under META-INF. */
  public static String headPath(String className) {
    return "META-INF/kiln/" + className + ".ir";
  }

  /** A hash of what a function does, blind to where in its file it stands. */
  public static String fingerprint(Function function) {
    return Words.hash(
        Codec.encode(function, part -> part instanceof Position || part instanceof Stmt.Line));
  }

  /** The version and the fingerprints, with which the file starts. */
  public static String head(Unit unit) {
    StringBuilder out = new StringBuilder(HEADER + VERSION + "\n");
    unit.functions()
        .forEach(
            (id, f) -> out.append("fingerprint " + Words.escape(id) + " " + fingerprint(f) + "\n"));
    return out.toString();
  }

  public static String write(Unit unit) {
    StringBuilder out = new StringBuilder(head(unit));
    for (Function function : unit.functions().values()) {
      out.append("function " + Codec.encode(function, part -> false) + "\n");
      for (Problem problem : unit.problems().getOrDefault(function.id(), List.of())) {
        out.append("problem " + Codec.encode(problem, part -> false) + "\n");
      }
    }
    return out.toString();
  }

  /**
   * Reads a unit.
   *
   * @throws IOException if it is damaged or from a later release, saying which
   */
  public static Unit read(String text) throws IOException {
    List<String> lines = text.lines().toList();
    if (lines.isEmpty() || !lines.get(0).matches(HEADER + "\\d{1,9}")) {
      throw new IOException("it is damaged");
    } else if (!lines.get(0).equals(HEADER + VERSION)) {
      throw new IOException("a later release of Kiln wrote it");
    }
    Map<String, String> fingerprints = new HashMap<>();
    Map<String, Function> functions = new LinkedHashMap<>();
    Map<String, List<Problem>> problems = new HashMap<>();
    List<Problem> current = new ArrayList<>();
    try {
      for (String line : lines.subList(1, lines.size())) {
        String[] words = line.split(" ", 2);
        switch (words[0]) {
          case "fingerprint" -> {
            String[] pair = words[1].split(" ", 2);
            fingerprints.put(Words.unescape(pair[0]), pair[1]);
          }
          case "function" -> {
            Function function = Codec.decode(words[1], Function.class);
            current = new ArrayList<>();
            functions.put(function.id(), function);
            problems.put(function.id(), current);
          }
          default -> current.add(Codec.decode(words[1], Problem.class));
        }
      }
    } catch (RuntimeException e) {
      throw new IOException("it is damaged", e);
    }
    if (!fingerprints.keySet().equals(functions.keySet())
        || functions.values().stream()
            .anyMatch(f -> !fingerprint(f).equals(fingerprints.get(f.id())))) {
      throw new IOException("it is damaged");
    }
    return new Unit(functions, problems);
  }
}
