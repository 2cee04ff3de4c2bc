package dev.kilncl.runtime.internal.cache;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Where the cache is, and how large it may grow.
 *
 * @param isChosen whether the user named the folder, and so wants to hear that it cannot be written
 */
record Settings(Path folder, long maxBytes, boolean isChosen) {
  private static final long DEFAULT_MEGABYTES = 256;

  /** Words that are meant as a switch, and would otherwise become folders. */
  private static final List<String> SWITCHES =
      List.of("0", "1", "false", "true", "no", "yes", "none", "on");

  /** Returns null if there is to be no cache. */
  static @Nullable Settings read(Properties properties, Map<String, String> environment) {
    String choice = setting(properties, "kiln.cache", environment, "KILN_CACHE");
    if (choice.equalsIgnoreCase("off")) {
      return null;
    } else if (SWITCHES.contains(choice.toLowerCase(Locale.ROOT))) {
      return refuse(choice, "must be a folder or \"off\"");
    }
    long maxBytes =
        maxBytes(setting(properties, "kiln.cache.megabytes", environment, "KILN_CACHE_MEGABYTES"));
    if (maxBytes == 0) {
      return null;
    }
    Path home = absolute(environment.get("HOME"), absolute(properties.getProperty("user.home")));
    String system = properties.getProperty("os.name", "");
    if (choice.isEmpty()) {
      Path caches = userCaches(system, environment, home);
      return caches == null ? null : new Settings(caches.resolve("kiln"), maxBytes, false);
    }
    try {
      if (!startsAtHome(choice, system)) {
        return new Settings(Path.of(choice).toAbsolutePath(), maxBytes, true);
      } else if (home == null) {
        return refuse(choice, "this user has no home folder");
      }
      String inside = choice.substring(Math.min(2, choice.length()));
      return new Settings(Path.of(home.toString(), inside), maxBytes, true);
    } catch (InvalidPathException e) {
      return refuse(choice, "that is no path (" + e.getReason() + ")");
    }
  }

  private static String setting(
      Properties properties, String property, Map<String, String> environment, String variable) {
    String value = properties.getProperty(property, "").trim();
    return value.isEmpty() ? environment.getOrDefault(variable, "").trim() : value;
  }

  private static @Nullable Settings refuse(String choice, String reason) {
    Warnings.once(
        "kiln.cache or KILN_CACHE is \""
            + choice
            + "\", but "
            + reason
            + ". The disk cache is off.");
    return null;
  }

  private static long maxBytes(String megabytes) {
    long count;
    try {
      count = megabytes.isEmpty() ? DEFAULT_MEGABYTES : Long.parseLong(megabytes);
    } catch (NumberFormatException e) {
      count = -1;
    }
    if (count < 0) {
      Warnings.once(
          "kiln.cache.megabytes or KILN_CACHE_MEGABYTES is \""
              + megabytes
              + "\", but must be a whole number from 0 up. Using "
              + DEFAULT_MEGABYTES
              + ".");
      count = DEFAULT_MEGABYTES;
    }
    return Math.min(count, Integer.MAX_VALUE) << 20;
  }

  /** A shell does not expand the tilde in -Dkiln.cache=~/folder. */
  private static boolean startsAtHome(String choice, String system) {
    return choice.equals("~")
        || choice.startsWith("~/")
        || (choice.startsWith("~\\") && system.startsWith("Windows"));
  }

  private static @Nullable Path userCaches(
      String system, Map<String, String> environment, @Nullable Path home) {
    Path usual;
    if (system.startsWith("Windows")) {
      usual = absolute(environment.get("LOCALAPPDATA"), inside(home, "AppData/Local"));
    } else {
      usual = inside(home, system.startsWith("Mac") ? "Library/Caches" : ".cache");
    }
    return absolute(environment.get("XDG_CACHE_HOME"), usual);
  }

  private static @Nullable Path inside(@Nullable Path home, String name) {
    return home == null ? null : home.resolve(name);
  }

  private static @Nullable Path absolute(@Nullable String text, @Nullable Path otherwise) {
    Path path = absolute(text);
    return path == null ? otherwise : path;
  }

  /** The XDG specification ignores a relative path, and a user without a home has "?" for one. */
  private static @Nullable Path absolute(@Nullable String text) {
    try {
      Path path = Path.of(text == null ? "" : text);
      return path.isAbsolute() ? path : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }
}
