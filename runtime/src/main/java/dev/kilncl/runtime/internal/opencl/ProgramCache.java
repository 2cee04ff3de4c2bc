package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.descriptor.ProgramSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Handle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The programs of one context, by source and options, and their entries. */
final class ProgramCache {
  private final Resources resources;
  private final Map<String, Map<String, Program>> bySource = new HashMap<>();
  private final AtomicLong built = new AtomicLong();

  ProgramCache(Resources resources) {
    this.resources = resources;
  }

  long programsBuilt() {
    return built.get();
  }

  /** Returns an entry for each version of a kernel. */
  List<Entry> entries(CompiledKernel kernel) {
    DeviceInfo device = resources.driver.info();
    if (kernel.program().needsDoubles() && !device.doubles()) {
      throw new KilnException(
          kernel.name()
              + " needs double precision, which "
              + device.name()
              + " lacks. Use float and FloatMath in the kernel, or choose another device.");
    }
    String options = options(kernel.program(), kernel.assertions(), device);
    try {
      return program(kernel.source(), options).entries(kernel.spec().versions());
    } catch (KilnException e) {
      throw new KilnException(
          "Could not build "
              + kernel.name()
              + " for "
              + device.name()
              + " with \""
              + options
              + "\": "
              + e.getMessage(),
          e);
    }
  }

  static String options(ProgramSpec program, List<Boolean> assertions, DeviceInfo device) {
    StringBuilder options =
        new StringBuilder("-cl-std=CL1.2 -w -DKILN_PROGRAM=").append(program.number());
    if (device.kind() == DeviceInfo.Kind.CPU) {
      options.append(" -DKILN_CPU");
      // The generated source works round two faults of this driver's compiler.
      if (device.platform().startsWith("Intel")) {
        options.append(" -DKILN_INTEL_CPU");
      }
    }
    if (device.platform().startsWith("NVIDIA")) {
      options.append(" -DKILN_NVIDIA");
    } else if (device.platform().startsWith("Portable Computing Language")) {
      options.append(" -DKILN_POCL");
    }
    for (int i = 0; i < assertions.size(); i++) {
      options.append(" -DKILN_ASSERTS_").append(i).append(assertions.get(i) ? "=1" : "=0");
    }
    if (program.fastMath()) {
      options.append(" -cl-unsafe-math-optimizations");
    } else if (device.exactDivideSqrt()) {
      options.append(" -cl-fp32-correctly-rounded-divide-sqrt -DKILN_EXACT_DIVIDE_SQRT");
    }
    return options.toString();
  }

  private synchronized Program program(String source, String options) {
    return bySource
        .computeIfAbsent(source, unused -> new HashMap<>())
        .computeIfAbsent(options, unused -> new Program(source, options));
  }

  /** Has its own lock, so a build delays only those who need it. A failed build is tried again. */
  private final class Program {
    private final String source;
    private final String options;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Entry> byName = new HashMap<>();
    private @Nullable Handle handle;

    Program(String source, String options) {
      this.source = source;
      this.options = options;
    }

    List<Entry> entries(List<Version> versions) {
      lock.lock();
      try {
        if (handle == null) {
          handle = resources.own(resources.driver.build(resources.context, source, options));
          built.incrementAndGet();
        }
        List<Entry> entries = new ArrayList<>();
        for (Version version : versions) {
          entries.add(entry(handle, version));
        }
        return List.copyOf(entries);
      } finally {
        lock.unlock();
      }
    }

    private Entry entry(Handle program, Version version) {
      Entry entry = byName.get(version.entry());
      if (entry == null) {
        Handle kernel = resources.own(resources.driver.createKernel(program, version.entry()));
        try {
          entry = new Entry(resources, kernel, version.arguments().size());
        } catch (RuntimeException e) {
          resources.release(kernel);
          throw e;
        }
        byName.put(version.entry(), entry);
      }
      return entry;
    }
  }
}
