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

  /** For Kiln's own tests, since Intel's CPU runtime has the sub-groups of Intel's GPUs. */
  private static final boolean TRUSTS_INTEL = Boolean.getBoolean("kiln.test.intelBarriers");

  /** Returns the form for a group, or for an index kernel if that is null. */
  public static GroupForm of(@Nullable Group group, DeviceInfo device) {
    Group.Cooperation needs = group == null ? null : group.cooperation();
    if (group == null || needs == null) {
      return PORTABLE;
    } else if (device.kind() == DeviceInfo.Kind.CPU && lacksBarriers(device)) {
      return IN_TURNS;
    } else if (needs.usesTiles() && !device.groups().acceleratesTiles()) {
      return PORTABLE;
    }
    // Intel's sub-groups do not span rows.
    boolean hasWholeSubGroups =
        device.groups().ptx() > 0
            ? group.items() % Group.SUB_GROUP_SIZE == 0
            : device.groups().intelSubGroups() && group.size(0) % Group.SUB_GROUP_SIZE == 0;
    return hasWholeSubGroups ? NATIVE : PORTABLE;
  }

  /** Those of PoCL and Intel are unsound. Apple gives a kernel with a barrier one work-item. */
  private static boolean lacksBarriers(DeviceInfo cpu) {
    return cpu.isPocl()
        || (cpu.platform().startsWith("Intel") && !TRUSTS_INTEL)
        || cpu.platform().startsWith("Apple");
  }
}
