package dev.kilncl.processor.read;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds the class files of a compilation and of its libraries. */
public interface ClassFinder {
  /** Takes an internal name, and returns null if there is no such class. */
  byte @Nullable [] find(String name) throws IOException;

  /** Waits a moment for a class file that may still be being written, or returns false. */
  boolean awaitWriter(String name);
}
