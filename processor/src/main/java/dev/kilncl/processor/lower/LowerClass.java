package dev.kilncl.processor.lower;

import dev.kilncl.processor.entry.KernelEntries;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lowers the kernels of a class and groups them into programs. Every build has a fixed cost, so
 * small kernels share one; but a first launch should not wait for a whole large class. A group
 * kernel has its own, since its group decides how it is built, and whether it can be. So has a
 * version that few launches take.
 */
public final class LowerClass {
  private static final int MAX_KERNELS_PER_PROGRAM = 6;
  static final int MAX_PROGRAM_SIZE = 3000;

  /** A program that still has room. */
  private static final class Open {
    final int number;
    int kernels;
    long size;
    long tableBytes;

    Open(int number) {
      this.number = number;
    }
  }

  private LowerClass() {}

  public static LoweredClass run(List<KernelEntries> compiled) {
    Numbering numbers = new Numbering();
    List<ProgramBuilder> builders = new ArrayList<>();
    Map<DeviceFeatures, Open> open = new HashMap<>();
    List<LoweredClass.Kernel> kernels = new ArrayList<>();
    for (KernelEntries kernel : compiled) {
      Plan plan = kernel.plan();
      DeviceFeatures features =
          DeviceFeatures.of(plan.linked()).with(plan.versions().get(0).program());
      long size = plan.linked().total(Program::inlinedSize);
      long tableBytes = plan.linked().total(Program::tableBytes);
      boolean isAlone = plan.spec().isGroup() || plan.spec().isJagged();
      Open program = isAlone ? null : open.get(features);
      if (program == null
          || program.kernels == MAX_KERNELS_PER_PROGRAM
          || program.size + size > MAX_PROGRAM_SIZE
          || program.tableBytes + tableBytes > Program.MAX_TABLE_BYTES) {
        program = new Open(builders.size());
        builders.add(new ProgramBuilder(features, numbers));
        if (!isAlone) {
          open.put(features, program);
        }
      }
      program.kernels++;
      program.size += size;
      program.tableBytes += tableBytes;
      kernels.add(LowerKernel.run(kernel, program.number, features, builders));
    }
    return new LoweredClass(
        builders.stream().map(ProgramBuilder::build).toList(), numbers, List.copyOf(kernels));
  }
}
