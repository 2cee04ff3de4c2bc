package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.KilnException;
import java.util.ArrayList;
import java.util.List;

/**
 * The machine's OpenCL devices, found once.
 *
 * @param problems why platforms or devices are missing from the list, as sentences
 */
public record Discovery(List<Driver> drivers, List<String> problems) {
  /** Loads the drivers and asks them. Never throws for a missing or broken installation. */
  public static Discovery run() {
    List<Driver> drivers = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    try {
      SignalGuard guard = SignalGuard.begin();
      try {
        if (NativeLibraries.hasLoader()) {
          NativeLibraries.loadJocl();
          Platforms.scan(drivers, problems);
        } else {
          problems.add("The OpenCL loader library is not installed.");
        }
      } finally {
        guard.end();
      }
    } catch (KilnException e) {
      problems.add(e.getMessage() + ".");
    } catch (LinkageError e) {
      problems.add(
          "JOCL or JNA could not be loaded on "
              + System.getProperty("os.name")
              + " "
              + System.getProperty("os.arch")
              + "; both need a java.io.tmpdir that allows writing and executing ("
              + e.toString().lines().findFirst().orElse("")
              + ").");
    }
    return new Discovery(List.copyOf(drivers), List.copyOf(problems));
  }
}
