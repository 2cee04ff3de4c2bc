package dev.kilncl.runtime.internal.opencl.plan;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.cache.DiskCache;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.process.DriverTask;
import java.nio.charset.StandardCharsets;

/** The place in the disk cache for the schedule that has won one trial. */
final class TuningCache {
  private final Driver driver;
  private final String subject;

  /** Two sources with one hash only make a launch slower, so the entry need not hold the whole. */
  TuningCache(Driver driver, String source, String shape) {
    this.driver = driver;
    subject = shape + " " + source.length() + " " + source.hashCode();
  }

  /** Returns the winner's name, or the empty text. */
  String read() {
    return new DriverTask<String>("the disk cache") {
      @Override
      protected String run() {
        DiskCache disk = DiskCache.ofNote(driver, subject);
        return disk == null ? "" : disk.readNote();
      }
    }.call();
  }

  /** Does not wait. If it fails, the next process times the schedules again. */
  void write(String name) {
    try {
      new DriverTask<Boolean>("the disk cache") {
        @Override
        protected Boolean run() {
          DiskCache disk = DiskCache.ofNote(driver, subject);
          if (disk != null) {
            disk.store(name.getBytes(StandardCharsets.US_ASCII));
          }
          return true;
        }
      }.start();
    } catch (KilnException e) {
      Log.debug("Could not remember a schedule. " + e.getMessage());
    }
  }
}
