package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Unit;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All the device code that a compilation can see: its own, and what is stored in its libraries.
 * Threads may share it, and ask its store one at a time.
 */
public final class Library {
  /** Finds the stored unit of a top-level class. */
  public interface Store {
    Optional<Unit> find(String className) throws IOException;
  }

  /** A function, what is wrong with it, and the top-level class that it belongs to. */
  public record Member(Function function, List<Problem> problems, String unit, boolean isStored) {}

  private final Map<String, Unit> compiled;
  private final Store store;
  private final Map<String, Optional<Unit>> stored = new HashMap<>();

  /** Takes the units of this compilation by their top-level class. */
  public Library(Map<String, Unit> compiled, Store store) {
    this.compiled = compiled;
    this.store = store;
  }

  /** Finds a function that the code at {@code use} needs, or refuses that code. */
  public Member get(String id, Position use) {
    String className = id.substring(0, id.indexOf('#'));
    boolean hasUnit = false;
    // A dollar sign may be part of a class's own name, so each is tried as the end of the unit's.
    for (int end = 1; end <= className.length(); end++) {
      if (end == className.length() || className.charAt(end) == '$') {
        String name = className.substring(0, end);
        Unit unit = unit(name, use).orElse(null);
        Function function = unit == null ? null : unit.functions().get(id);
        if (unit != null && function != null) {
          List<Problem> problems = unit.problems().getOrDefault(id, List.of());
          return new Member(function, problems, name, !compiled.containsKey(name));
        }
        hasUnit |= unit != null;
      }
    }
    throw hasUnit
        ? new Refusal(Code.UNSUPPORTED, id.replace('#', '.') + " has no device version", use)
        : new Refusal(Code.LIBRARY, "No device code is stored for " + className, use);
  }

  private synchronized Optional<Unit> unit(String name, Position use) {
    if (compiled.containsKey(name)) {
      return Optional.of(compiled.get(name));
    }
    return stored.computeIfAbsent(
        name,
        unused -> {
          try {
            return store.find(name);
          } catch (IOException e) {
            String text = "Cannot read the device code of " + name + ": " + e.getMessage();
            throw new Refusal(Code.LIBRARY, text, use);
          }
        });
  }
}
