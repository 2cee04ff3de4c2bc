package dev.kilncl.runtime.internal.opencl;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The programs of one kernel in a context. Its own is built at once, and each other for the first
 * launch that takes it.
 */
final class Builds {
  /** A version's entry, and how its launches are laid out. */
  record Build(Entry entry, Grids grids) {}

  /** For the entries in the kernel's own program. */
  final Grids grids;

  final @Nullable Entry finish;

  private final ProgramCache programs;
  private final CompiledKernel kernel;
  private final DeviceInfo device;
  private final Map<String, Entry> home;

  private final boolean hasAliases;
  private final AtomicReferenceArray<@Nullable Build> builds;

  Builds(ProgramCache programs, CompiledKernel kernel, boolean hasAliases, DeviceInfo device) {
    this.programs = programs;
    this.kernel = kernel;
    this.hasAliases = hasAliases;
    this.device = device;
    KernelSpec spec = kernel.spec();
    home = programs.entries(kernel, spec.program(), hasAliases);
    grids = new Grids(device, kernel, home.values());
    finish = spec.finish() == null ? null : home.get(spec.finish());
    builds = new AtomicReferenceArray<>(spec.versions().size());
  }

  /** Takes the position of a version. Threads that race here get one entry. */
  Build of(int position) {
    Build build = builds.get(position);
    if (build == null) {
      build = build(kernel.spec().versions().get(position));
      builds.set(position, build);
    }
    return build;
  }

  private Build build(Version version) {
    if (version.program() == kernel.spec().program()) {
      return new Build(requireNonNull(home.get(version.entry())), grids);
    }
    Entry entry =
        requireNonNull(
            programs.entries(kernel, version.program(), hasAliases).get(version.entry()));
    List<Entry> limiting = new ArrayList<>(home.values());
    limiting.add(entry);
    return new Build(entry, new Grids(device, kernel, limiting));
  }
}
