package dev.kilncl.runtime.internal.descriptor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sequential part of a program, as {@code docs/formats.md} describes.
 *
 * @param method the one that stands for it in the class of host code
 * @param descriptor that of the program's own method, as JVMS 4.3.3 has it
 */
public record HostSpec(
    String signature,
    String method,
    String descriptor,
    List<Input> inputs,
    List<KernelSpec.Copy> copies,
    List<Loop> loops) {
  /** What a program does with the arrays of a parameter. */
  public enum Use {
    PLAIN,
    READ,
    WRITE
  }

  /** One parameter. */
  public record Input(String name, Use use) {}

  /**
   * A place in the host code that launches a kernel.
   *
   * @param kernel its number among the descriptor's
   * @param isGuarded whether the program may catch its fault
   * @param fusion what may run it together with the next loops, or null
   */
  public record Loop(int kernel, boolean isGuarded, @Nullable Fusion fusion) {}

  /**
   * A kernel that does the work of several loops.
   *
   * @param proved how many of its first versions may do that
   * @param isPlain whether it suits only launches of the first loop that take no special schedule
   * @param sources for each parameter, a loop among those and the place among its arguments
   * @param dropped the arrays whose elements it keeps in variables
   */
  public record Fusion(
      int kernel,
      int loops,
      int proved,
      boolean isPlain,
      List<Source> sources,
      List<Integer> dropped) {}

  /** Where a fused kernel gets an argument from. */
  public record Source(int loop, int argument) {}

  public String name() {
    return signature.substring(0, signature.indexOf('('));
  }
}
