package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.internal.process.Exit;
import dev.kilncl.runtime.internal.process.GuardedCall;
import dev.kilncl.runtime.internal.process.Preloader;
import dev.kilncl.runtime.internal.process.Quiescence;
import java.util.ArrayList;
import java.util.List;

/**
 * The machine's OpenCL devices.
 *
 * @param problems why platforms or devices are missing from the list, and the cures, as sentences
 */
public record Discovery(List<Driver> drivers, List<String> problems) {
  /**
   * A lock that copies of Kiln in other class loaders share. While one thread starts PoCL, that
   * gives another a device without a name, and crashes when asked for it.
   */
  private static final Object STARTING = "dev.kilncl.runtime starts the drivers";

  /**
   * Loads the drivers and asks them, on this thread and for as long as they take. Never throws for
   * a missing or broken installation.
   */
  public static Discovery run() {
    List<Driver> drivers = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    Preloader.start();
    try {
      NativeLibraries.loadJna();
      Exit.prepare();
      synchronized (STARTING) {
        LoaderVariables variables = new LoaderVariables(LoaderVariables.LISTS);
        try (variables) {
          NativeLibraries.loadLoader();
          NativeLibraries.loadJocl();
          scan(drivers, problems);
        }
      }
    } catch (NativeLibraries.Missing e) {
      problems.add(String.valueOf(e.getMessage()));
    } catch (RuntimeException | LinkageError e) {
      problems.add(SetupFaults.broken("The OpenCL loader", e));
    }
    return new Discovery(List.copyOf(drivers), List.copyOf(problems));
  }

  private static void scan(List<Driver> drivers, List<String> problems) {
    Quiescence.Call.LONG.begin();
    try {
      NativeLibraries.loadNvidiaModules();
    } finally {
      Quiescence.Call.LONG.end();
    }
    new GuardedCall<Boolean>(Quiescence.Call.LONG) {
      @Override
      protected Boolean run() {
        Platforms.scan(drivers, problems);
        return true;
      }
    }.call();
  }
}
