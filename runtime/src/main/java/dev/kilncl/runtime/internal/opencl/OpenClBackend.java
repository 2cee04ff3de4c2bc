package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnTimeoutException;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Closing;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.process.Errand;
import dev.kilncl.runtime.internal.process.Exit;
import dev.kilncl.runtime.internal.process.Quiescence;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A context on an OpenCL device. */
public final class OpenClBackend extends Backend {
  /**
   * What a context is made of, if it is another's.
   *
   * @param part the device, if it has a reference count
   */
  public record Adopted(Handle context, @Nullable Handle part, @Nullable Handle queue) {}

  /** Freeing takes commands, which never start while other contexts' kernels hold every core. */
  private static final Duration FREEING_TIME = Duration.ofSeconds(10);

  final DeviceInfo device;
  final Resources resources;
  final Timelines timelines;
  final Transfers transfers;
  final BufferPool pool;
  final LaunchLog log;
  final Bindings bindings = new Bindings();
  final Sharing sharing;

  private final ProgramCache programs;
  private final Copies copies;
  private final AtExit atExit;

  private OpenClBackend(Resources resources, DeviceMemory memory, @Nullable Handle queue) {
    this.resources = resources;
    device = resources.driver.info();
    timelines = new Timelines(resources, queue);
    transfers = new Transfers(timelines);
    log = new LaunchLog(timelines, transfers, ledger());
    programs = new ProgramCache(this);
    copies = new Copies(this);
    sharing = new Sharing(this);
    atExit = new AtExit(timelines, log);
    pool = new BufferPool(timelines, memory, arena());
  }

  public static Backend open(Driver driver, DeviceMemory memory) {
    if (Profile.IS_ON) {
      CopyRate.measure(driver);
    }
    return new Errand<Backend>("a context on " + driver.info().name()) {
      @Override
      protected Backend run() {
        return open(new Resources(driver, null, null), memory, null);
      }

      @Override
      protected void discard(Backend unwanted) {
        Closing.close(unwanted, true);
      }
    }.call();
  }

  /**
   * Retains on the caller's thread, whose own references are sure to last only until it returns.
   */
  public static Backend adopt(Driver driver, DeviceMemory memory, Adopted adopted) {
    return open(new Resources(driver, adopted.context(), adopted.part()), memory, adopted.queue());
  }

  private static Backend open(Resources resources, DeviceMemory memory, @Nullable Handle queue) {
    try {
      OpenClBackend backend = new OpenClBackend(resources, memory, queue);
      Exit.add(backend);
      Quiescence.add(backend.atExit);
      Neighbours.add(backend.timelines);
      return backend;
    } catch (RuntimeException | Error e) {
      resources.releaseAll();
      throw e;
    }
  }

  public Sharing sharing() {
    return sharing;
  }

  @Override
  public String deviceName() {
    return resources.driver.title();
  }

  @Override
  public WorkQueue mainQueue() {
    return timelines.main;
  }

  @Override
  public Executable link(CompiledKernel kernel, boolean hasAliases) {
    return new OpenClKernel(
        this,
        kernel,
        new Builds(programs, kernel, hasAliases && kernel.spec().restricts(), device));
  }

  @Override
  public Counters counters() {
    return new Counters(
        programs.programsBuilt(), programs.diskCacheHits(), resources.count(), pool.keptBytes());
  }

  @Override
  public void drain(Deadline deadline) {
    resume();
    atExit.drain(deadline);
  }

  @Override
  protected boolean keepsSlicesApart() {
    return timelines.traits.sharesBuffers();
  }

  @Override
  protected List<Timeline> queues() {
    return timelines.all();
  }

  @Override
  protected WorkQueue newQueue() {
    return timelines.open(null);
  }

  @Override
  protected BufferStorage newStorage(ValueType type, int length, boolean zeroed) {
    return newStorage(type, length, zeroed, timelines.main);
  }

  BufferStorage newStorage(ValueType type, int length, boolean zeroed, Timeline home) {
    Block block = pool.take((long) length * type.bytes(), zeroed, home);
    BufferStorage storage = new BufferStorage(this, type, length, block, home);
    arena().add(storage);
    return storage;
  }

  void requireUnmarked(Span span) {
    throwIfMarked(span);
  }

  @Override
  protected void fillSpan(Span span, Object one) {
    copies.fill(span, one);
  }

  @Override
  protected void copySpan(Span source, Span target) {
    copies.copy(source, target);
  }

  @Override
  protected void settleWriters(Span span) {
    if (!log.isSettled()) {
      Uses<Timeline> uses = BufferStorage.block(span).uses;
      for (Uses.Use<Timeline> use :
          uses.conflicts(BufferStorage.start(span), BufferStorage.end(span), false, null)) {
        log.settle(use.queue(), use.position(), Deadline.NONE);
      }
      log.settleEnded(Deadline.NONE);
    }
  }

  @Override
  protected void settle(WorkQueue queue, long position, Deadline deadline) {
    log.settle((Timeline) queue, position, deadline);
  }

  @Override
  protected boolean hasUnwantedBuild() {
    return programs.hasUnwantedBuild();
  }

  @Override
  protected void dispose(WorkQueue queue) {
    Timeline line = (Timeline) queue;
    // Settling, by any thread, may have left the zeroing of a record on the queue.
    timelines.lock(Deadline.NONE);
    while (line.completed() < line.issued()) {
      timelines.unlock();
      line.await(line.issued(), Deadline.NONE);
      timelines.lock(Deadline.NONE);
    }
    try {
      timelines.close(line);
    } finally {
      timelines.unlock();
      line.faults.dispose(pool);
    }
  }

  @Override
  protected void dispose() {
    pool.close();
    arena().freeAll();
    Errand<Boolean> freeing =
        new Errand<Boolean>("the driver of " + device.name() + " to free a context") {
          @Override
          protected Boolean run() {
            releaseAll();
            return true;
          }
        }.start();
    try {
      freeing.await(Deadline.after(FREEING_TIME));
    } catch (KilnTimeoutException e) {
      Log.warn(
          e.getMessage()
              + ". Another context may occupy the device. It goes on in the background.");
    }
  }

  /** The queues should be idle. If a failure has hidden that, the driver's own wait makes sure. */
  private void releaseAll() {
    Failures failures = new Failures();
    timelines.lock(Deadline.NONE);
    try {
      atExit.noteReleased();
      for (Timeline line : timelines.all()) {
        failures.run(() -> resources.driver.finish(line.queue));
        failures.run(line::dispose);
      }
      transfers.unmap(failures);
      failures.run(() -> resources.driver.finish(timelines.main.queue));
      failures.run(() -> resources.releaseAfter(resources.context));
    } finally {
      timelines.unlock();
      pool.noteReleased();
      Exit.remove(this);
      Quiescence.remove(atExit);
    }
    failures.run(() -> Neighbours.leave(timelines, resources::releaseAll));
    failures.throwFirst();
  }
}
