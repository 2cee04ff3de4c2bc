package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import org.jspecify.annotations.Nullable;

/** How a device runs a kernel's groups, as {@code docs/formats.md} describes. */
public enum GroupForm {
  /** Collective operations use the device's own sub-groups. */
  NATIVE,

  /** They use local memory and barriers, if there are any. */
  PORTABLE,

  /** One work-item of the driver runs a whole group, since its barriers will not do. */
  IN_TURNS;

  /**
   * For Kiln's own tests, since Intel's CPU runtime has the sub-groups of Intel's GPUs. It holds
   * only for kernels that use those: the driver's compiler can hang on the portable form's
   * barriers.
   */
  private static final boolean TRUSTS_INTEL = Boolean.getBoolean("kiln.test.intelBarriers");

  /** Returns the form for a group, or for an index kernel if that is null. */
  public static GroupForm of(@Nullable Group group, DeviceInfo device) {
    Group.Cooperation needs = group == null ? null : group.cooperation();
    if (group == null || needs == null) {
      return PORTABLE;
    }
    // Intel's sub-groups do not span rows.
    boolean hasWholeSubGroups =
        device.groups().ptx() > 0
            ? group.items() % Group.SUB_GROUP_SIZE == 0
            : device.groups().intelSubGroups() && group.size(0) % Group.SUB_GROUP_SIZE == 0;
    boolean isNative =
        hasWholeSubGroups && (!needs.usesTiles() || device.groups().acceleratesTiles());
    if (device.kind() == DeviceInfo.Kind.CPU && lacksBarriers(device, isNative)) {
      return IN_TURNS;
    }
    return isNative ? NATIVE : PORTABLE;
  }

  /** Those of PoCL and Intel are unsound. Apple gives a kernel with a barrier one work-item. */
  private static boolean lacksBarriers(DeviceInfo cpu, boolean isNative) {
    return cpu.isPocl()
        || (cpu.platform().startsWith("Intel") && !(TRUSTS_INTEL && isNative))
        || cpu.platform().startsWith("Apple");
  }
}
