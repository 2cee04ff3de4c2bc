package dev.kilncl.runtime.internal.cache;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One program's place in the disk cache. Its methods may block, so only errands call them. */
public final class DiskCache {
  /** A slow store takes time for each kernel, while a hit saves the same for any program. */
  private static final int MOST_KERNELS_OF_SLOW_STORE = 16;

  private final Driver driver;
  private final Folder folder;
  private final Key key;
  private final String options;

  private DiskCache(Driver driver, Folder folder, Key key, String options) {
    this.driver = driver;
    this.folder = folder;
    this.key = key;
    this.options = options;
  }

  /** Reads the settings, and returns null if there is to be no cache. */
  public static @Nullable DiskCache of(Driver driver, String source, String options) {
    Map<String, String> environment = System.getenv();
    Settings settings = Settings.read(System.getProperties(), environment);
    DeviceInfo device = driver.info();
    // Without its own cache, PoCL deletes a program's files on release, though every program that
    // came from the same binary, in any process, uses them.
    if (settings == null
        || (device.isPocl() && !environment.getOrDefault("POCL_KERNEL_CACHE", "1").equals("1"))) {
      return null;
    }
    try {
      String target =
          Target.describe(device, driver.platformVersion(), environment, Target.cpuInfo(device));
      Folder folder = new Folder(settings, Privacy.ofThisUser());
      return new DiskCache(driver, folder, new Key(target, options, source), options);
    } catch (KilnException e) {
      return null;
    }
  }

  /** Says where the cache is, or that it is off. */
  public static String describe() {
    Settings settings = Settings.read(System.getProperties(), System.getenv());
    return settings == null
        ? "off"
        : settings.folder() + ", up to " + (settings.maxBytes() >> 20) + " MiB";
  }

  /** Returns a built program for the caller to release, or null if it must build from source. */
  public @Nullable Handle load(Handle context) {
    byte[] binary = folder.read(key);
    try {
      return binary == null ? null : driver.load(context, binary, options);
    } catch (KilnException e) {
      return null;
    }
  }

  /**
   * Returns whether a store would hold up launches. Asked for a binary, PoCL compiles every kernel
   * for any group size, and lets none of them start meanwhile.
   */
  public boolean isSlowToStore() {
    return driver.info().isPocl();
  }

  /** Stores the binary of a program that was built from source, if it can. */
  @SuppressWarnings("checkstyle:EmptyCatchBlock")
  public void store(Handle program) {
    try {
      if (isSlowToStore()
          && (driver.kernelCount(program) > MOST_KERNELS_OF_SLOW_STORE
              || folder.prepare() == null)) {
        return;
      }
      byte[] binary = driver.binary(program);
      if (binary.length > 0) {
        folder.write(key, binary);
      }
    } catch (KilnException e) {
      // The next start builds from source.
    }
  }
}
