package dev.kilncl.runtime.internal.cache;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The entries on disk. Processes share them without locks: an entry appears whole, by a rename, and
 * a reader can finish one that has been replaced or deleted.
 */
final class Folder {
  static final String ENTRY = ".kbin";
  static final String TEMPORARY = ".ktmp";

  private static final long LARGEST_ENTRY = 1L << 28;

  private final Settings settings;
  private final Privacy privacy;

  Folder(Settings settings, Privacy privacy) {
    this.settings = settings;
    this.privacy = privacy;
  }

  /** Returns the binary for a key, or null if there is none to be trusted. */
  byte @Nullable [] read(Key key) {
    try {
      Path folder = settings.folder().toFile().isDirectory() ? trusted() : null;
      if (folder == null) {
        return null;
      }
      Path path = folder.resolve(key.name + ENTRY);
      File file = path.toFile();
      if (!file.isFile() || !fits(file.length()) || privacy.exposure(path) != null) {
        return null;
      }
      try (InputStream in = new FileInputStream(file)) {
        byte[] binary = EntryFormat.decode(key, in.readAllBytes());
        if (binary != null) {
          file.setLastModified(System.currentTimeMillis());
        }
        return binary;
      }
    } catch (IOException e) {
      return null;
    }
  }

  /** Makes the folder if need be, and returns it if a write may succeed. */
  @Nullable Path prepare() {
    try {
      Path existing = settings.folder();
      while (!Files.exists(existing) && existing.getParent() != null) {
        existing = existing.getParent();
      }
      if (!existing.equals(settings.folder())) {
        // Under sudo, a folder made in the user's home would be root's, and of no use to either.
        if (!areSafeParents(existing.toRealPath())) {
          return null;
        }
        privacy.createFolders(settings.folder());
      }
      Path folder = trusted();
      if (folder != null && !(Files.isDirectory(folder) && Files.isWritable(folder))) {
        throw new IOException("it is not a folder that this user may write");
      }
      return folder;
    } catch (IOException e) {
      warnOfWrite(e);
      return null;
    }
  }

  /** Stores a binary if it can, and makes room for it. */
  void write(Key key, byte[] binary) {
    Path folder = prepare();
    ByteBuffer entry = ByteBuffer.wrap(EntryFormat.encode(key, binary));
    if (folder == null || !fits(entry.remaining())) {
      return;
    }
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path temporary = folder.resolve(key.name + TEMPORARY + unique);
    try {
      // Nothing forces the bytes to the disk: the checksum finds an entry that a power cut tore.
      try (WritableByteChannel out =
          Files.newByteChannel(
              temporary,
              Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
              privacy.fileAttributes())) {
        while (entry.hasRemaining()) {
          out.write(entry);
        }
      }
      Files.move(temporary, folder.resolve(key.name + ENTRY), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      temporary.toFile().delete();
      warnOfWrite(e);
    }
    Eviction.trim(folder.toFile(), settings.maxBytes());
  }

  private boolean fits(long entryBytes) {
    return entryBytes <= Math.min(settings.maxBytes(), LARGEST_ENTRY);
  }

  /** Returns the folder's path without links, or null if another user could put code there. */
  private @Nullable Path trusted() throws IOException {
    Path real = settings.folder().toRealPath();
    return isSafe(privacy.exposure(real)) && areSafeParents(real.getParent()) ? real : null;
  }

  private boolean areSafeParents(@Nullable Path nearest) throws IOException {
    for (Path parent = nearest; parent != null; parent = parent.getParent()) {
      if (!isSafe(privacy.exposureAsParent(parent))) {
        return false;
      }
    }
    return true;
  }

  private boolean isSafe(@Nullable String exposure) {
    if (exposure != null) {
      Warnings.once(
          "The disk cache in "
              + settings.folder()
              + " is not used, because "
              + exposure
              + ". Set KILN_CACHE to a private folder, or to \"off\".");
    }
    return exposure == null;
  }

  private void warnOfWrite(IOException failure) {
    if (settings.isChosen()) {
      Warnings.once("Could not write to the disk cache in " + settings.folder() + ": " + failure);
    }
  }
}
