package dev.kilncl.runtime.internal.cache;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Keeps the cache within its bound. Files that the cache did not name are left alone. */
final class Eviction {
  /** Long enough for any writer that is alive to have finished. */
  private static final long STALE_MILLIS = TimeUnit.HOURS.toMillis(1);

  private Eviction() {}

  /** Deletes what killed writers left, and the entries that were used least recently. */
  static void trim(File folder, long maxBytes) {
    String[] names = folder.list();
    if (names == null) {
      return;
    }
    List<Candidate> entries = new ArrayList<>();
    for (String name : names) {
      File file = new File(folder, name);
      if (Key.startsName(name, Folder.ENTRY) && name.endsWith(Folder.ENTRY)) {
        entries.add(new Candidate(file, file.lastModified(), file.length()));
      } else if (Key.startsName(name, Folder.TEMPORARY)
          && System.currentTimeMillis() - file.lastModified() > STALE_MILLIS) {
        file.delete();
      }
    }
    entries.sort(null);
    long total = 0;
    for (Candidate entry : entries) {
      total += entry.bytes;
      if (total > maxBytes) {
        entry.file.delete();
      }
    }
  }

  /** The one that was used last comes first. */
  private record Candidate(File file, long used, long bytes) implements Comparable<Candidate> {
    @Override
    public int compareTo(Candidate other) {
      return Long.compare(other.used, used);
    }
  }
}
