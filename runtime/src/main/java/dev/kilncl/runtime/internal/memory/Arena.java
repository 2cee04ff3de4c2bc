package dev.kilncl.runtime.internal.memory;

import dev.kilncl.runtime.OutOfDeviceMemoryException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The storages of one context, and the traffic to and from them. */
public final class Arena {
  final AtomicLong uploaded = new AtomicLong();
  final AtomicLong downloaded = new AtomicLong();
  private final AtomicLong liveBytes = new AtomicLong();
  private final Set<Storage> live = ConcurrentHashMap.newKeySet();

  public void add(Storage storage) {
    live.add(storage);
    liveBytes.addAndGet(storage.bytes());
  }

  /** Frees every storage, whatever its references. Nothing may be using them. */
  public void freeAll() {
    for (Storage storage : live) {
      free(storage);
    }
  }

  void free(Storage storage) {
    if (live.remove(storage)) {
      liveBytes.addAndGet(-storage.bytes());
      storage.dispose();
    }
  }

  public int liveCount() {
    return live.size();
  }

  public long liveBytes() {
    return liveBytes.get();
  }

  public long bytesUploaded() {
    return uploaded.get();
  }

  public long bytesDownloaded() {
    return downloaded.get();
  }

  /** Says that a device has no room for so many bytes beside these storages. */
  public OutOfDeviceMemoryException exhausted(String device, long bytes, String advice) {
    long inUse = liveBytes();
    return new OutOfDeviceMemoryException(
        device + " is out of memory for " + bytes + " bytes, with " + inUse + " in use. " + advice,
        bytes,
        inUse);
  }
}
