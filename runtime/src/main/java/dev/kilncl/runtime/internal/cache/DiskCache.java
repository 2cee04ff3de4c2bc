package dev.kilncl.runtime.internal.cache;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One program's place in the disk cache. Its methods may block, so only driver tasks call them. */
public final class DiskCache {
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
    // Asked for a binary, PoCL compiles every kernel again, for seconds in which no other can start
    // and the process cannot end. It has a cache of its own.
    return driver.info().isPocl() ? null : open(driver, source, options);
  }

  /** The same for a short text about a device, in place of a program. */
  public static @Nullable DiskCache ofNote(Driver driver, String subject) {
    return open(driver, subject, "note");
  }

  private static @Nullable DiskCache open(Driver driver, String source, String options) {
    Map<String, String> environment = System.getenv();
    Settings settings = Settings.read(System.getProperties(), environment);
    DeviceInfo device = driver.info();
    if (settings == null) {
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

  /** Returns the empty text if there is none. */
  public String readNote() {
    byte[] text = folder.read(key);
    return text == null ? "" : new String(text, StandardCharsets.US_ASCII);
  }

  /** Stores a note, or the binary of a program that was built from source, if it can. */
  public void store(byte[] binary) {
    if (binary.length > 0) {
      folder.write(key, binary);
    }
  }
}
