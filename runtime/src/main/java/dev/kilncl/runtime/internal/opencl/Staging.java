package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Fold;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ValueType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Moves elements between Java arrays and buffers, through direct memory.
 *
 * <p>Given a Java array, JOCL would hold a JNI critical region for as long as the transfer waits in
 * the queue, and that stalls the garbage collector for every thread.
 */
final class Staging {
  private static final int STAGE_BYTES = 4 << 20;
  private static final int MAX_STAGES = 4;

  /** Host memory for one transfer, and the driver's buffer if that is where the memory is from. */
  private record Stage(ByteBuffer memory, @Nullable Handle pinned) {}

  private final Resources resources;
  private final Driver driver;
  private final Pool<Stage> stages =
      new Pool<>(MAX_STAGES) {
        @Override
        Stage create() {
          return newStage();
        }
      };

  Staging(Resources resources) {
    this.resources = resources;
    driver = resources.driver;
  }

  /** Copies the first elements of an array into a buffer, from the given element on. */
  void write(ValueType type, Object array, Handle buffer, int offset, int count) {
    Stage stage = stages.borrow();
    try {
      int done = 0;
      while (done < count) {
        int step = Math.min(count - done, STAGE_BYTES / type.bytes());
        type.pack(array, done, step, stage.memory());
        driver.write(
            resources.queue,
            buffer,
            ((long) offset + done) * type.bytes(),
            step * type.bytes(),
            stage.memory());
        done += step;
      }
    } finally {
      stages.giveBack(stage);
    }
  }

  /** The reverse of {@link #write}. */
  void read(ValueType type, Object array, Handle buffer, int offset, int count) {
    Stage stage = stages.borrow();
    try {
      int done = 0;
      while (done < count) {
        int step = Math.min(count - done, STAGE_BYTES / type.bytes());
        driver.read(
            resources.queue,
            buffer,
            ((long) offset + done) * type.bytes(),
            step * type.bytes(),
            stage.memory());
        type.unpack(stage.memory(), array, done, step);
        done += step;
      }
    } finally {
      stages.giveBack(stage);
    }
  }

  /** Folds the first elements of a buffer, few enough for one stage. */
  void readInto(Fold fold, Handle buffer, int count) {
    ElementType type = fold.type();
    Stage stage = stages.borrow();
    try {
      driver.read(resources.queue, buffer, 0, count * type.bytes(), stage.memory());
      for (int i = 0; i < count; i++) {
        fold.add(type.bitsAt(stage.memory(), i));
      }
    } finally {
      stages.giveBack(stage);
    }
  }

  /** Unmaps the pinned stages, which must all be idle, so that they can be released. */
  void close() {
    for (Stage stage = stages.removeIdle(); stage != null; stage = stages.removeIdle()) {
      Handle pinned = stage.pinned();
      if (pinned != null) {
        driver.unmap(resources.queue, pinned, stage.memory());
        driver.finish(resources.queue);
      }
    }
  }

  private Stage newStage() {
    if (!driver.info().discrete()) {
      return new Stage(ByteBuffer.allocateDirect(STAGE_BYTES).order(ByteOrder.nativeOrder()), null);
    }
    Handle pinned = resources.own(driver.createPinnedBuffer(resources.context, STAGE_BYTES));
    try {
      return new Stage(
          driver.map(resources.queue, pinned, STAGE_BYTES).order(ByteOrder.nativeOrder()), pinned);
    } catch (RuntimeException e) {
      resources.release(pinned);
      throw e;
    }
  }
}
