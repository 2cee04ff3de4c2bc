package dev.kilncl.runtime.internal.opencl.program;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Demands;
import dev.kilncl.runtime.internal.cache.DiskCache;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.ProgramSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.SetupFaults;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.opencl.queue.Resources;
import dev.kilncl.runtime.internal.process.DriverTask;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The programs of one context, by source and options, and their entries. */
public final class ProgramCache {
  /** The buffer of partial results, their number, and the buffer for the result. */
  private static final int FINISH_ARGUMENTS = 3;

  private final Backend backend;
  private final Queues queues;
  private final Resources resources;
  private final Map<List<String>, Program> programs = new HashMap<>();

  private final AtomicLong built = new AtomicLong();
  private final AtomicLong loaded = new AtomicLong();
  private final AtomicInteger unwanted = new AtomicInteger();

  public ProgramCache(Backend backend, Queues queues) {
    this.queues = queues;
    this.backend = backend;
    resources = queues.resources;
  }

  public long programsBuilt() {
    return built.get();
  }

  public long diskCacheHits() {
    return loaded.get();
  }

  public boolean hasUnwantedBuild() {
    return unwanted.get() > 0;
  }

  /** Returns the entries that a kernel has in one of its class's programs, by name. */
  public Map<String, EntryPoint> entries(
      CompiledKernel kernel, int number, boolean hasAliases, String sizes) {
    DeviceInfo device = resources.driver.info();
    ProgramSpec program = kernel.programs().get(number);
    Demands.check(kernel, program, device);
    String options = BuildOptions.of(kernel, program, hasAliases, device) + sizes;
    try {
      return program(kernel.source(), number, options).entries(kernel);
    } catch (KilnInterruptedException e) {
      throw e;
    } catch (KilnException e) {
      String cure = SetupFaults.cannotBuild(device);
      throw new KilnException(
          "Could not build "
              + kernel.name()
              + " for "
              + device.name()
              + " with \""
              + options
              + "\": "
              + (cure == null ? "" : cure + " ")
              + e.getMessage(),
          e);
    }
  }

  /**
   * Starts the same in the background, where closing does not wait for it. Returns whether it has
   * ended.
   */
  public boolean prepare(CompiledKernel kernel, int number, boolean hasAliases, String sizes) {
    DeviceInfo device = resources.driver.info();
    String options =
        BuildOptions.of(kernel, kernel.programs().get(number), hasAliases, device) + sizes;
    return program(kernel.source(), number, options).prepare(kernel);
  }

  private synchronized Program program(String source, int number, String options) {
    // Without lambdas, each of which would cost the first launch a millisecond or more.
    List<String> key = List.of(source, options);
    Program program = programs.get(key);
    if (program == null) {
      program = new Program(source, number, options);
      programs.put(key, program);
    }
    return program;
  }

  /**
   * Writes a program to the disk cache. It has a reference of its own, so closing need not wait.
   */
  private final class Store extends DriverTask<Boolean> {
    private final DiskCache disk;
    private final Handle program;

    Store(DiskCache disk, Handle shared) {
      super("the disk cache");
      this.disk = disk;
      program = resources.driver.retain(shared);
    }

    @Override
    protected Boolean run() {
      byte[] binary;
      try {
        binary = resources.driver.binary(program);
      } finally {
        resources.releaseUnowned(program);
      }
      disk.store(binary);
      return true;
    }
  }

  /** If it fails, the next start builds from source. */
  @SuppressWarnings("checkstyle:EmptyCatchBlock")
  private void store(DiskCache disk, Handle program) {
    try {
      new Store(disk, program).start();
    } catch (KilnException e) {
      // The launch does not need it.
    }
  }

  /** Has its own lock, so a build delays only those who need it. A failed build is tried again. */
  private final class Program {
    private final String source;
    private final int number;
    private final String options;

    /** By kernel. Guarded by this. */
    private final Map<String, Linking> linkings = new HashMap<>();

    // Guarded by the lock, which only driver tasks take.
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, EntryPoint> byName = new HashMap<>();
    private @Nullable Handle handle;
    private boolean isFromDisk;

    Program(String source, int number, String options) {
      this.source = source;
      this.number = number;
      this.options = options;
    }

    Map<String, EntryPoint> entries(CompiledKernel kernel) {
      long start = System.nanoTime();
      Linking linking = linking(kernel);
      try {
        Map<String, EntryPoint> entries = linking.await(Deadline.NONE);
        report(kernel, linking.origin.getAndSet(null), start);
        return entries;
      } catch (KilnInterruptedException e) {
        linking.giveUp();
        throw e;
      }
    }

    synchronized boolean prepare(CompiledKernel kernel) {
      Linking linking = linkings.get(kernel.spec().signature());
      if (linking == null) {
        linking = linking(kernel);
        linking.giveUp();
      }
      return linking.isOver();
    }

    /** On the caller's thread, since a logger may be the user's code. */
    private void report(CompiledKernel kernel, @Nullable String origin, long start) {
      if (origin == null) {
        return;
      }
      String device = backend.deviceName();
      if (Profile.IS_ON) {
        Profile.endHere(device, new Work(Work.Kind.BUILD, kernel.name(), 0, origin), start);
      }
      long millis = (System.nanoTime() - start) / 1_000_000;
      Log.debug(
          kernel.name()
              + " is ready on "
              + device
              + " after "
              + millis
              + " ms: "
              + origin
              + ", with \""
              + options
              + "\".");
    }

    private synchronized Linking linking(CompiledKernel kernel) {
      KernelSpec spec = kernel.spec();
      Linking linking = linkings.get(spec.signature());
      if (linking == null || linking.hasFailed()) {
        linking =
            new Linking(
                "the build of " + kernel.name() + " for " + resources.driver.info().name(), spec);
        backend.enter();
        try {
          linking.start();
        } catch (RuntimeException | Error e) {
          backend.exit();
          throw e;
        }
        linkings.put(spec.signature(), linking);
      }
      return linking;
    }

    /** Builds the program if need be, and makes one kernel's entries. It is inside the context. */
    private final class Linking extends DriverTask<Map<String, EntryPoint>> {
      /** Where the program came from, until somebody has reported it. */
      final AtomicReference<@Nullable String> origin = new AtomicReference<>();

      /** Dropped when it runs: it refers to the user's classes, which a context may outlive. */
      private @Nullable KernelSpec pending;

      private boolean isUnwanted;
      private boolean hasEnded;

      Linking(String what, KernelSpec spec) {
        super(what);
        pending = spec;
      }

      @Override
      protected Map<String, EntryPoint> run() {
        KernelSpec spec = Objects.requireNonNull(pending);
        pending = null;
        lock.lock();
        try {
          if (handle != null) {
            origin.set("shared with another kernel");
            return entriesOf(handle, spec);
          }
          queues.beginLoad();
          try {
            Map<String, EntryPoint> entries = loadOrBuild(spec);
            origin.set(isFromDisk ? "loaded from the disk cache" : "built from source");
            return entries;
          } finally {
            queues.endLoad();
          }
        } finally {
          lock.unlock();
          end();
          backend.exit();
        }
      }

      synchronized void giveUp() {
        if (!isUnwanted && !hasEnded) {
          isUnwanted = true;
          unwanted.incrementAndGet();
        }
      }

      synchronized boolean isOver() {
        return hasEnded;
      }

      private synchronized void end() {
        hasEnded = true;
        if (isUnwanted) {
          unwanted.decrementAndGet();
        }
      }
    }

    private Map<String, EntryPoint> loadOrBuild(KernelSpec spec) {
      DiskCache disk = DiskCache.of(resources.driver, source, options);
      Handle cached = disk == null ? null : disk.load(resources.context);
      if (cached != null) {
        resources.own(cached);
        try {
          Map<String, EntryPoint> entries = entriesOf(cached, spec);
          handle = cached;
          isFromDisk = true;
          loaded.incrementAndGet();
          return entries;
        } catch (KilnException e) {
          // A driver may accept a binary, and find fault with it only when asked for a kernel.
          byName.clear();
          resources.release(cached);
        }
      }
      Handle program = resources.own(resources.driver.build(resources.context, source, options));
      handle = program;
      built.incrementAndGet();
      Map<String, EntryPoint> entries = entriesOf(program, spec);
      if (disk != null) {
        store(disk, program);
      }
      return entries;
    }

    private Map<String, EntryPoint> entriesOf(Handle program, KernelSpec spec) {
      Map<String, EntryPoint> entries = new HashMap<>();
      for (Version version : spec.versions()) {
        if (version.program() == number) {
          entries.put(version.entry(), entry(program, version.entry(), version.arguments().size()));
        }
      }
      if (spec.finish() != null && spec.program() == number) {
        int cells = Objects.requireNonNull(spec.reduce()).cells().size();
        int arguments = FINISH_ARGUMENTS + (cells == 0 ? 0 : 1 + cells);
        entries.put(spec.finish(), entry(program, spec.finish(), arguments));
      }
      return entries;
    }

    private EntryPoint entry(Handle program, String name, int arguments) {
      EntryPoint entry = byName.get(name);
      if (entry == null) {
        entry = new EntryPoint(resources, program, name, arguments);
        byName.put(name, entry);
      }
      return entry;
    }
  }
}
