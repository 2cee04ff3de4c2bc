package dev.kilncl.runtime.internal.driver;

import com.sun.jna.Function;
import com.sun.jna.Pointer;
import dev.kilncl.runtime.internal.process.Symbols;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps the lists in the process's environment whole. The Khronos loader, which CUDA ships, splits
 * them in place, after which a child process would find only the first driver.
 */
final class LoaderVariables implements AutoCloseable {
  static final List<String> LISTS = List.of("OCL_ICD_FILENAMES", "OPENCL_LAYERS");

  /** Bytes, since a path need not be text in any charset. */
  @SuppressWarnings("ArrayRecordComponent") // Nothing compares two of these.
  private record Saved(String name, Pointer place, byte[] value) {}

  private final List<Saved> saved = new ArrayList<>();

  /** Notes these variables as they are now. */
  LoaderVariables(List<String> names) {
    Function getenv = Symbols.find("getenv");
    for (String name : names) {
      Pointer place = getenv == null ? null : getenv.invokePointer(new Object[] {name});
      if (place != null) {
        int length = (int) place.indexOf(0, (byte) 0) + 1;
        saved.add(new Saved(name, place, place.getByteArray(0, length)));
      }
    }
  }

  /** Replaces those that were cut. The loader may still point into the old strings. */
  @Override
  public void close() {
    for (Saved each : saved) {
      boolean isCut = !Arrays.equals(each.value, each.place.getByteArray(0, each.value.length));
      Function setenv = isCut ? Symbols.find("setenv") : null;
      if (setenv != null) {
        setenv.invokeInt(new Object[] {each.name, each.value, 1});
      }
    }
  }
}
