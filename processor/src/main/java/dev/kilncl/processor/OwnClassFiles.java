package dev.kilncl.processor;

import dev.kilncl.processor.read.ClassFinder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies of one top-level class's files, which a worker may read while javac goes on. */
final class OwnClassFiles implements ClassFinder {
  private final Map<String, byte[]> files;
  private volatile boolean sufficed = true;

  OwnClassFiles(Map<String, byte[]> files) {
    this.files = files;
  }

  @Override
  public byte @Nullable [] find(String name) {
    byte[] bytes = files.get(name);
    if (bytes == null) {
      sufficed = false;
    }
    return bytes;
  }

  @Override
  public boolean awaitWriter(String name) {
    return false;
  }

  /** Whether nothing else was asked for. */
  boolean sufficed() {
    return sufficed;
  }
}
