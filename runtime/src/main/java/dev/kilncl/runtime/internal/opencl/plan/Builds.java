package dev.kilncl.runtime.internal.opencl.plan;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Demands;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.opencl.program.EntryPoint;
import dev.kilncl.runtime.internal.opencl.program.ProgramCache;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The programs of one kernel in a context, each built for the first launch that takes it. */
public final class Builds {
  /**
   * A version's entry, and how its launches are laid out.
   *
   * @param finish the entry that folds a reduction's partial results, if there is one
   */
  record Build(EntryPoint entry, Grids grids, @Nullable EntryPoint finish) {}

  private final ProgramCache programs;
  private final CompiledKernel kernel;
  private final DeviceInfo device;
  private final boolean hasAliases;
  private final Map<Long, Build> builds = new ConcurrentHashMap<>();

  /** With {@code hasAliases}, for launches in which a written array overlaps another. */
  public Builds(
      ProgramCache programs, CompiledKernel kernel, boolean hasAliases, DeviceInfo device) {
    this.programs = programs;
    this.kernel = kernel;
    this.hasAliases = hasAliases;
    this.device = device;
    Demands.check(kernel, kernel.programs().get(kernel.spec().program()), device);
  }

  /** Waits for the build. Threads that race here get one entry. */
  Build of(Schedule schedule) {
    Build build = builds.get(key(schedule));
    if (build == null) {
      build = build(schedule);
      builds.put(key(schedule), build);
    }
    return build;
  }

  /** Starts a build that nobody waits for, and returns whether {@link #of} would not wait now. */
  boolean isReady(Schedule schedule) {
    return builds.containsKey(key(schedule))
        || programs.prepare(
            kernel, schedule.version().program(), hasAliases, schedule.options(device));
  }

  private static long key(Schedule schedule) {
    return schedule.version().limits() == null ? ~schedule.position() : schedule.id();
  }

  private Build build(Schedule schedule) {
    Version version = schedule.version();
    KernelSpec spec = kernel.spec();
    Map<String, EntryPoint> entries =
        new HashMap<>(
            programs.entries(kernel, version.program(), hasAliases, schedule.options(device)));
    if (spec.reduce() != null && version.program() != spec.program()) {
      entries.putAll(programs.entries(kernel, spec.program(), hasAliases, ""));
    }
    return new Build(
        requireNonNull(entries.get(version.entry())),
        new Grids(device, kernel, entries.values()),
        spec.finish() == null ? null : entries.get(spec.finish()));
  }
}
