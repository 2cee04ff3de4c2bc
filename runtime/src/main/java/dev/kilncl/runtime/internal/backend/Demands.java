package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.ProgramSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.ArgumentLimit;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Fence;

/** Refuses a kernel that needs more than a device has, before anything is built. */
public final class Demands {
  /**
   * PoCL keeps the local arrays of a whole group on the stack of one thread, which overflows at 8
   * MiB.
   */
  private static final long CPU_PRIVATE_BYTES = 2 << 20;

  private Demands() {}

  public static void check(CompiledKernel kernel, ProgramSpec program, DeviceInfo device) {
    if (program.needsDoubles() && !device.doubles()) {
      throw lacks(kernel, "double precision", device, "Use float and FloatMath in the kernel");
    } else if (program.needsLongAtomics() && !device.groups().longAtomics()) {
      throw lacks(
          kernel,
          "64-bit atomics",
          device,
          "Use int or float for the elements that work-items may update together");
    } else if (program.needsFence() && device.groups().fence() == Fence.NONE) {
      throw lacks(
          kernel,
          "a fence between groups",
          device,
          "Use a barrier within a group or a second launch in place of Atomics.fence()");
    }
    for (Version version : kernel.spec().versions()) {
      if (version.program() == program.number()) {
        checkArguments(kernel, version, device);
      }
    }
    Group group = kernel.spec().group();
    if (group == null) {
      return;
    }
    checkGroupSize(kernel, group.items(), device.maxGroupSize(), device.name());
    GroupForm form = GroupForm.of(group, device);
    // In turns the driver never sees the group's shape.
    for (int d = 0; form != GroupForm.IN_TURNS && d < Group.DIMENSIONS; d++) {
      require(
          kernel,
          group.size(d),
          device.maxItems().get(d),
          "work-items along dimension " + d + " of a group",
          device.name());
    }
    Group.Cooperation needs = group.cooperation();
    int keptBytes = 0;
    if (needs != null) {
      long bytes =
          switch (form) {
            case NATIVE -> needs.localBytes();
            case PORTABLE -> needs.portableLocalBytes();
            case IN_TURNS -> needs.localBytesInTurns();
          };
      keptBytes = form == GroupForm.IN_TURNS ? needs.keptBytes() : 0;
      require(kernel, bytes, device.groups().localBytes(), "bytes of local memory", device.name());
    }
    if (device.kind() == DeviceInfo.Kind.CPU) {
      long bytes = ((long) kernel.spec().privateBytes() + keptBytes) * group.items();
      require(
          kernel,
          bytes,
          CPU_PRIVATE_BYTES,
          "bytes for the variables and own arrays of a group's work-items",
          device.name());
    }
  }

  public static void checkGroupSize(CompiledKernel kernel, int items, int limit, String device) {
    require(kernel, items, limit, "work-items in a group", device);
  }

  private static void checkArguments(CompiledKernel kernel, Version version, DeviceInfo device) {
    long bytes = 0;
    for (Version.Argument argument : version.arguments()) {
      int size = size(argument, kernel.spec());
      bytes += (-bytes & (size - 1)) + size;
    }
    ArgumentLimit limit = device.arguments();
    String cure = "Pass scalars and records in arrays";
    require(kernel, version.arguments().size(), limit.count(), "arguments", device.name(), cure);
    require(kernel, bytes, limit.bytes(), "bytes of arguments", device.name(), cure);
  }

  /** Returns an argument's size, which is its alignment too. */
  private static int size(Version.Argument argument, KernelSpec spec) {
    return switch (argument.source()) {
      case FIRST, SCALAR, FIELD ->
          spec.parameters().get(argument.parameter()).type().leaves().get(argument.part()).bytes();
      case COUNT, OFFSET, LENGTH, INNER, FIRST_GROUP, GROUPS, SLOT, LANES, PHASE, DIRECT, TERM ->
          Integer.BYTES;
      case BUFFER, WRITTEN, OUTPUT, FILLED, FAULTS, PARTIALS, RESULTS, SPILL -> Long.BYTES;
    };
  }

  private static void require(
      CompiledKernel kernel, long amount, long limit, String what, String device) {
    require(kernel, amount, limit, what, device, "Make the group or its arrays smaller");
  }

  private static void require(
      CompiledKernel kernel, long amount, long limit, String what, String device, String cure) {
    if (amount > limit) {
      throw new KilnException(
          kernel.name()
              + " needs "
              + amount
              + " "
              + what
              + ", but "
              + device
              + " allows "
              + limit
              + ". "
              + cure
              + ", or choose another device.");
    }
  }

  private static KilnException lacks(
      CompiledKernel kernel, String what, DeviceInfo device, String cure) {
    return new KilnException(
        kernel.name()
            + " needs "
            + what
            + ", which "
            + device.name()
            + " lacks. "
            + cure
            + ", or choose another device.");
  }
}
