package dev.kilncl.runtime.internal.profile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that takes time.
 *
 * @param name a kernel's, or a word such as {@code upload}
 * @param amount a kernel's indices or work-items, or a transfer's bytes
 * @param detail where a build's program came from, or which version of a kernel runs
 */
public record Work(Kind kind, String name, long amount, String detail, @Nullable Launch launch) {
  /**
   * How a launch runs.
   *
   * @param schedule may be empty
   * @param bytes how many it must move, or 0 if that is not known
   * @param remarks each completes a sentence that starts with the kernel's name
   */
  public record Launch(String schedule, long bytes, List<String> remarks) {}

  public Work(Kind kind, String name, long amount, String detail) {
    this(kind, name, amount, detail, null);
  }

  /** The detail of a kernel's version that can fault. */
  public static final String CHECKED = "checked";

  /** What is at work, and what it does. */
  public enum Kind {
    /** A thread is inside a method of Kiln's. */
    CALL,
    /** A thread waits for a kernel's program. */
    BUILD,
    /** The device runs a launch, or its first command. */
    LAUNCH,
    /** The device runs a further command of a launch. */
    SEQUEL,
    /** The device moves or fills memory. */
    TRANSFER
  }

  public static Work launch(String kernel, long items, boolean canFault, Launch how) {
    return new Work(Kind.LAUNCH, kernel, items, canFault ? CHECKED : "check-free", how);
  }

  public static Work sequel(String kernel) {
    return new Work(Kind.SEQUEL, kernel, 0, "");
  }

  public static Work transfer(String name, long bytes) {
    return new Work(Kind.TRANSFER, name, bytes, "");
  }
}
