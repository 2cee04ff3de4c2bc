package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Traits;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import java.util.List;

/** An OpenCL buffer, and the commands that may still use it. Ranges are in bytes. */
final class Block {
  final Handle buffer;

  /** The bytes that count against the device's memory: none for an adopted buffer. */
  final long capacity;

  final Uses<Timeline> uses;

  /** Whether other code knows the buffer, which then never serves another array. */
  volatile boolean isShared;

  Block(Handle buffer, long capacity, Traits traits) {
    uses = new Uses<>(traits.sharesBuffers());
    this.buffer = buffer;
    this.capacity = capacity;
  }

  /** Puts a queue's next command after the conflicting ones of other queues. Needs the lock. */
  void order(Timeline line, long from, long to, boolean writes) {
    List<Uses.Use<Timeline>> conflicts = uses.conflicts(from, to, writes, line);
    for (int i = 0; i < conflicts.size(); i++) {
      line.follow(conflicts.get(i).queue(), conflicts.get(i).position());
    }
  }

  /** Enqueues the repetition of a value's low bytes over a range. Needs the lock. */
  void fill(Driver driver, Timeline line, long from, long to, long bits, int width) {
    order(line, from, to, true);
    if (Profile.IS_ON) {
      line.expect(Work.transfer("fill", to - from));
    }
    boolean event = line.begin(null);
    long position =
        line.end(null, driver.fill(line.queue, buffer, from, to - from, bits, width, event));
    uses.add(line, position, from, to, true);
    line.start();
  }

  /** Enqueues a copy from a range that does not overlap its target. Needs the lock. */
  void copy(Driver driver, Timeline line, Block source, long from, long to, long bytes) {
    source.order(line, from, from + bytes, false);
    order(line, to, to + bytes, true);
    if (Profile.IS_ON) {
      line.expect(Work.transfer("copy", bytes));
    }
    boolean event = line.begin(null);
    long position =
        line.end(null, driver.copy(line.queue, source.buffer, from, buffer, to, bytes, event));
    source.uses.add(line, position, from, from + bytes, false);
    uses.add(line, position, to, to + bytes, true);
    line.start();
  }
}
