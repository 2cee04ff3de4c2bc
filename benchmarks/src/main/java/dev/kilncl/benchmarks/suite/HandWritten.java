package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.Mirror;
import dev.kilncl.benchmarks.harness.PlainOpenCl;
import dev.kilncl.benchmarks.harness.Tuner;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.stream.Stream;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** A problem's OpenCL C under one set of floating-point rules, and the launches to choose from. */
final class HandWritten implements Mirror {
  final PlainOpenCl plain;
  final Tuner tuner;
  private final cl_program program;
  private final IdentityHashMap<Object, cl_mem> copies;

  /** The copies may be shared with the same problem under other rules. */
  HandWritten(PlainOpenCl plain, cl_program program, IdentityHashMap<Object, cl_mem> copies) {
    this.plain = plain;
    this.program = program;
    this.copies = copies;
    tuner = new Tuner(plain.isGpu());
  }

  /** Sets the arguments once for all. Java arrays stand for their copies. */
  cl_kernel kernel(String name, Object... arguments) {
    return plain.kernel(
        program,
        name,
        Stream.of(arguments)
            .map(
                each ->
                    each.getClass().isArray() ? copies.computeIfAbsent(each, plain::upload) : each)
            .toArray());
  }

  /** Tries a kernel over a grid in groups of each shape. */
  void tryGrid(long[] grid, String name, Object... arguments) {
    cl_kernel kernel = kernel(name, arguments);
    tuner.groups(plain.maxGroupSize(), grid).forEach(group -> tryGroup(name, kernel, grid, group));
  }

  void tryGroup(String name, cl_kernel kernel, long[] grid, long[] group) {
    tuner.tryRun(
        name,
        group,
        () -> {
          plain.enqueue(kernel, grid, group);
          plain.finish();
        });
  }

  @Override
  public void put(Object array) {
    Optional.ofNullable(copies.get(array)).ifPresent(copy -> plain.write(copy, array));
  }

  @Override
  public void get(Object array) {
    Optional.ofNullable(copies.get(array)).ifPresent(copy -> plain.read(copy, array));
  }
}
