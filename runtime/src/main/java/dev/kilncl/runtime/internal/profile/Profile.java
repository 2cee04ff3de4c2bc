package dev.kilncl.runtime.internal.profile;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The switch for profiling. While it is off, no other class of this package is loaded. */
public final class Profile {
  private static final String SETTING = setting();

  /** A constant to the JIT compiler, which so drops the code that it guards. */
  public static final boolean IS_ON =
      !List.of("", "false", "off", "no", "0").contains(SETTING.toLowerCase(Locale.ROOT));

  private static final @Nullable Recorder RECORDER = IS_ON ? Recorder.start(SETTING) : null;

  private Profile() {}

  private static String setting() {
    String property = System.getProperty("kiln.profile");
    if (property != null) {
      return property.isBlank() ? "true" : property.strip();
    }
    String variable = System.getenv("KILN_PROFILE");
    return variable == null ? "" : variable.strip();
  }

  /** Returns the time for a later {@link #endCall} or {@link #endHere}. */
  public static long begin() {
    return IS_ON ? System.nanoTime() : 0;
  }

  /** Records this thread's call of a method. */
  public static void endCall(String device, String name, long start) {
    if (IS_ON) {
      endHere(device, new Work(Work.Kind.CALL, name, 0, ""), start);
    }
  }

  /** Records what this thread has done. */
  public static void endHere(String device, Work work, long start) {
    record(new Interval(work, device, Track.ofThisThread(), start, System.nanoTime() - start, 0));
  }

  /** Takes how many bytes a device reads and writes in a nanosecond when it only copies. */
  public static void setCopyRate(String device, double bytesPerNano) {
    if (RECORDER != null) {
      RECORDER.setCopyRate(device, bytesPerNano);
    }
  }

  public static void record(Interval interval) {
    if (RECORDER != null) {
      RECORDER.add(interval);
    }
  }
}
