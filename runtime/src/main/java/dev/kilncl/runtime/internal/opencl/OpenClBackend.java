package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnTimeoutException;
import dev.kilncl.runtime.internal.Failures;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Closing;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.Prefetch;
import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.opencl.buffer.CopyRate;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceMemory;
import dev.kilncl.runtime.internal.opencl.context.BufferStorage;
import dev.kilncl.runtime.internal.opencl.context.Copies;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.context.Sharing;
import dev.kilncl.runtime.internal.opencl.fault.AtExit;
import dev.kilncl.runtime.internal.opencl.fault.FaultSlots;
import dev.kilncl.runtime.internal.opencl.fault.LaunchLog;
import dev.kilncl.runtime.internal.opencl.fault.ReadAhead;
import dev.kilncl.runtime.internal.opencl.launch.OpenClKernel;
import dev.kilncl.runtime.internal.opencl.plan.Builds;
import dev.kilncl.runtime.internal.opencl.plan.Planner;
import dev.kilncl.runtime.internal.opencl.plan.Tuner;
import dev.kilncl.runtime.internal.opencl.program.ProgramCache;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.OtherContexts;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.opencl.queue.Resources;
import dev.kilncl.runtime.internal.process.DriverTask;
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

  private final OpenClContext context;
  private final Resources resources;
  private final Queues queues;
  private final LaunchLog log;
  private final ProgramCache programs;
  private final Copies copies;
  private final AtExit atExit;

  private OpenClBackend(Resources resources, DeviceMemory memory, @Nullable Handle queue) {
    super(resources.driver.traits().sharesBuffers());
    this.resources = resources;
    queues = new Queues(resources, queue, Profile.IS_ON || Tuner.IS_ON);
    context = new OpenClContext(this, queues, memory);
    log = context.log;
    programs = new ProgramCache(this, queues);
    copies = new Copies(context);
    atExit = new AtExit(queues, log);
  }

  public static Backend open(Driver driver, DeviceMemory memory) {
    if (Profile.IS_ON) {
      CopyRate.measure(driver);
    }
    return new DriverTask<Backend>("a context on " + driver.info().name()) {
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
      OtherContexts.add(backend.queues);
      return backend;
    } catch (RuntimeException | Error e) {
      resources.releaseAll();
      throw e;
    }
  }

  public Sharing sharing() {
    return context.sharing;
  }

  @Override
  public String deviceName() {
    return resources.driver.title();
  }

  @Override
  public WorkQueue mainQueue() {
    return queues.main;
  }

  @Override
  public Executable link(CompiledKernel kernel, boolean hasAliases) {
    Builds builds =
        new Builds(programs, kernel, hasAliases && kernel.spec().restricts(), context.device);
    return new OpenClKernel(context, kernel, new Planner(queues, kernel, builds));
  }

  @Override
  public Counters counters() {
    return new Counters(
        programs.programsBuilt(),
        programs.diskCacheHits(),
        resources.count(),
        context.pool.keptBytes());
  }

  @Override
  public void drain(Deadline deadline) {
    resume();
    atExit.drain(deadline);
  }

  @Override
  protected List<CommandQueue> queues() {
    return queues.all();
  }

  @Override
  protected WorkQueue newQueue() {
    return queues.open(null);
  }

  @Override
  protected BufferStorage newStorage(ValueType type, int length, boolean zeroed) {
    return context.allocate(type, length, zeroed, queues.main);
  }

  @Override
  protected void fillSpan(Span span, Object one, @Nullable WorkQueue queue) {
    copies.fill(span, one, (CommandQueue) queue);
  }

  @Override
  protected void copySpan(Span source, Span target, @Nullable WorkQueue queue) {
    copies.copy(source, target, (CommandQueue) queue);
  }

  @Override
  public @Nullable Prefetch prefetch(WorkQueue queue, Span element) {
    enter(queue);
    try {
      return ReadAhead.start(
          log, (CommandQueue) queue, BufferStorage.buffer(element), BufferStorage.start(element));
    } finally {
      exit(queue);
    }
  }

  @Override
  public void settleWriters(Span span) {
    if (!log.isSettled()) {
      Uses<CommandQueue> uses = BufferStorage.buffer(span).uses;
      for (Uses.Use<CommandQueue> use :
          uses.conflicts(BufferStorage.start(span), BufferStorage.end(span), false, null)) {
        log.settle(use.queue(), use.position(), Deadline.NONE);
      }
      log.settleEnded(Deadline.NONE);
    }
  }

  @Override
  public void settle(WorkQueue queue, long position, Deadline deadline) {
    log.settle((CommandQueue) queue, position, deadline);
  }

  @Override
  protected boolean hasUnwantedBuild() {
    return programs.hasUnwantedBuild();
  }

  @Override
  protected void dispose(WorkQueue closing) {
    CommandQueue queue = (CommandQueue) closing;
    // Settling, by any thread, may have left the zeroing of a record on the queue.
    queues.lock(Deadline.NONE);
    while (queue.completed() < queue.issued()) {
      queues.unlock();
      queue.await(queue.issued(), Deadline.NONE);
      queues.lock(Deadline.NONE);
    }
    FaultSlots slots = log.remove(queue);
    try {
      queues.close(queue);
    } finally {
      queues.unlock();
      if (slots != null) {
        slots.dispose(context.pool);
      }
    }
  }

  @Override
  protected void dispose() {
    context.pool.close();
    arena().freeAll();
    DriverTask<Boolean> freeing =
        new DriverTask<Boolean>("the driver of " + context.device.name() + " to free a context") {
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
    queues.lock(Deadline.NONE);
    try {
      atExit.noteReleased();
      for (CommandQueue queue : queues.all()) {
        failures.run(() -> resources.driver.finish(queue.handle));
        failures.run(queue::dispose);
      }
      context.transfers.unmap(failures);
      failures.run(() -> resources.driver.finish(queues.main.handle));
      failures.run(() -> resources.releaseAfter(resources.context));
    } finally {
      queues.unlock();
      context.pool.noteReleased();
      Exit.remove(this);
      Quiescence.remove(atExit);
    }
    failures.run(() -> OtherContexts.leave(queues, resources::releaseAll));
    failures.throwFirst();
  }
}
