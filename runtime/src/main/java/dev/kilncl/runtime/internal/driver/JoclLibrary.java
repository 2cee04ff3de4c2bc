package dev.kilncl.runtime.internal.driver;

import java.io.File;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jocl.CL;

/**
 * Initialises JOCL, which unpacks its native library to {@code java.io.tmpdir}.
 *
 * <p>By default JOCL uses a fixed name and loads whatever file is already there. Asked for a unique
 * name, it has its {@code LibTracker} delete the file in a shutdown hook: a killed process then
 * leaves the file, and one that is already shutting down cannot load JOCL. So this class stands in
 * for that hook, and deletes the file at once.
 */
final class JoclLibrary {
  private static final String UNIQUE_NAMES = "uniqueLibraryNames";
  private static final int UUID_LENGTH = 36;
  private static final int RANDOM_UUID = 4;

  /** Long enough for the process that unpacked a file to have loaded it. */
  private static final long STALE_MILLIS = TimeUnit.HOURS.toMillis(1);

  private JoclLibrary() {}

  static void load() {
    // The property is the process's, and copies of Kiln in other class loaders share this lock.
    synchronized (UNIQUE_NAMES) {
      String previous = System.setProperty(UNIQUE_NAMES, "true");
      try {
        loadUntracked();
      } finally {
        if (previous == null) {
          System.clearProperty(UNIQUE_NAMES);
        } else {
          System.setProperty(UNIQUE_NAMES, previous);
        }
      }
    }
    deleteStaleCopies();
  }

  private static void loadUntracked() {
    try {
      Class<?> tracker = Class.forName("org.jocl.LibTracker", true, CL.class.getClassLoader());
      Field hook = tracker.getDeclaredField("shutdownHook");
      Field files = tracker.getDeclaredField("libraryFiles");
      if (hook.trySetAccessible() && files.trySetAccessible()) {
        loadUntracked(tracker, hook, (Set<?>) files.get(null));
        return;
      }
    } catch (ReflectiveOperationException e) {
      System.getLogger("dev.kilncl")
          .log(System.Logger.Level.DEBUG, "This release of JOCL deletes its own library.", e);
    }
    initialize();
  }

  /** Holds the tracker's lock only briefly: a thread that is initialising JOCL needs it too. */
  private static void loadUntracked(Class<?> tracker, Field hook, Set<?> files)
      throws IllegalAccessException {
    Object previous;
    List<Object> others;
    synchronized (tracker) {
      others = new ArrayList<>(files);
      previous = hook.get(null);
      hook.set(null, Thread.currentThread());
    }
    try {
      initialize();
    } finally {
      synchronized (tracker) {
        hook.set(null, previous);
        for (Object file : new ArrayList<>(files)) {
          if (!others.contains(file) && ((File) file).delete()) {
            files.remove(file);
          }
        }
      }
    }
  }

  private static void initialize() {
    try {
      Class.forName(CL.class.getName(), true, CL.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new LinkageError("JOCL is missing", e);
    }
  }

  /** Windows cannot delete a library in use, and a process may be killed before it can. */
  private static void deleteStaleCopies() {
    File folder = new File(System.getProperty("java.io.tmpdir"));
    String[] names = folder.list();
    if (names == null) {
      return;
    }
    for (String name : names) {
      if (isUniqueCopy(name)) {
        File file = new File(folder, name);
        if (System.currentTimeMillis() - file.lastModified() > STALE_MILLIS) {
          file.delete();
        }
      }
    }
  }

  /** The name of a unique copy ends with a hyphen, a UUID and the extension. */
  private static boolean isUniqueCopy(String name) {
    int end = name.lastIndexOf('.');
    int start = end - UUID_LENGTH;
    if (!(name.startsWith("libJOCL_") || name.startsWith("JOCL_"))
        || !name.startsWith("-", start - 1)) {
      return false;
    }
    try {
      return UUID.fromString(name.substring(start, end)).version() == RANDOM_UUID;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }
}
