package dev.kilncl.processor.launcher;

import java.util.HashSet;
import java.util.Set;

/** Hands out the variable names of one method. */
final class Names {
  private final Set<String> taken = new HashSet<>();

  void reserve(String name) {
    taken.add(name);
  }

  /** Returns an identifier, with as many underscores after it as make it new. */
  String add(String wanted) {
    String name = wanted;
    while (!taken.add(name)) {
      name += "_";
    }
    return name;
  }
}
