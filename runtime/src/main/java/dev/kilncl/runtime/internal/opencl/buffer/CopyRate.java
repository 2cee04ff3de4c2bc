package dev.kilncl.runtime.internal.opencl.buffer;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.driver.Commands;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.opencl.queue.Resources;
import dev.kilncl.runtime.internal.process.DriverTask;
import dev.kilncl.runtime.internal.profile.Profile;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Times a device's copy of a large buffer, which the profile takes for its bandwidth. */
public final class CopyRate extends DriverTask<Boolean> {
  /** More than a cache holds. */
  private static final long BYTES = 128 << 20;

  private static final int COPIES = 3;
  private static final Set<String> MEASURED = ConcurrentHashMap.newKeySet();

  private final Driver driver;

  private CopyRate(Driver driver) {
    super("the profile's measurement of " + driver.title());
    this.driver = driver;
  }

  /** Does so once in a process, in a context of its own. */
  public static void measure(Driver driver) {
    if (MEASURED.add(driver.title())) {
      new CopyRate(driver).call();
    }
  }

  @Override
  protected Boolean run() {
    Resources resources = new Resources(driver, null, null);
    try {
      Profile.setCopyRate(driver.title(), copy(resources));
    } catch (KilnException e) {
      Log.debug("The profile lacks the device's copy rate. " + e.getMessage());
    } finally {
      resources.releaseAll();
    }
    return true;
  }

  private double copy(Resources resources) {
    long bytes = Math.min(BYTES, Long.highestOneBit(driver.info().maxAllocationBytes() / 4));
    Handle handle = resources.own(driver.createQueue(resources.context, true));
    Handle source = resources.own(driver.createBuffer(resources.context, bytes));
    Handle target = resources.own(driver.createBuffer(resources.context, bytes));
    driver.fill(handle, source, 0, bytes, 1, Integer.BYTES, false);
    double rate = 0;
    for (int i = 0; i < COPIES; i++) {
      Handle event =
          resources.own(requireNonNull(driver.copy(handle, source, 0, target, 0, bytes, true)));
      driver.finish(handle);
      Commands.Times times = driver.times(event);
      if (times != null && times.ended() > times.started()) {
        rate = Math.max(rate, 2.0 * bytes / (times.ended() - times.started()));
      }
    }
    return rate;
  }
}
