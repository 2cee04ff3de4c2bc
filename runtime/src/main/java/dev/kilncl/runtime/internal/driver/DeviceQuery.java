package dev.kilncl.runtime.internal.driver;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jocl.CL;
import org.jocl.Sizeof;
import org.jspecify.annotations.Nullable;

/** Asks the driver about one device. */
final class DeviceQuery {
  // From the extensions cl_nv_device_attribute_query and cl_intel_required_subgroup_size.
  private static final int COMPUTE_CAPABILITY_MAJOR = 0x4000;
  private static final int COMPUTE_CAPABILITY_MINOR = 0x4001;
  private static final int SUB_GROUP_SIZES = 0x4108;

  // From OpenCL 3.0.
  private static final int ATOMIC_FENCE_CAPABILITIES = 0x1064;
  private static final long ORDER_SEQ_CST = 1 << 2;
  private static final long SCOPE_DEVICE = 1 << 5;

  private static final String POCL = "Portable Computing Language";
  private static final String OCLGRIND = "Oclgrind";

  /** The first whose threads make progress on their own, and may wait at different barriers. */
  private static final int OLDEST_PTX = 70;

  private static final int HOPPER = 90;

  /** What a kernel may declare there, though the device reports 48 KiB. */
  private static final long HOPPER_LOCAL_BYTES = 227 << 10;

  /** The oldest of NVIDIA's drivers on which that was seen. */
  private static final String FIRST_LARGE_LOCAL = "580";

  /** Gives NVIDIA's GPUs the code that others get, so that it can be timed. */
  private static final boolean WITHOUT_PTX = Boolean.getBoolean("kiln.test.withoutPtx");

  private DeviceQuery() {}

  /** Returns why Kiln cannot use a device, with the cure, or null if it can. */
  static @Nullable String unusable(Query device) {
    return unusable(
        device.text(CL.CL_DEVICE_NAME),
        device.text(CL.CL_DEVICE_VERSION),
        device.text(CL.CL_DEVICE_PROFILE),
        device.number(CL.CL_DEVICE_AVAILABLE) != 0
            && device.number(CL.CL_DEVICE_COMPILER_AVAILABLE) != 0);
  }

  static @Nullable String unusable(String name, String version, String profile, boolean compiles) {
    if (!compiles || version.startsWith("OpenCL 1.0") || version.startsWith("OpenCL 1.1")) {
      return SetupFaults.unusableDevice(name);
    }
    return profile.equals("EMBEDDED_PROFILE") ? SetupFaults.embeddedDevice(name) : null;
  }

  @SuppressWarnings(
      "deprecation") // OpenCL 2.0 deprecates the unified-memory query, with no successor.
  static DeviceInfo describe(String platform, Query device) {
    DeviceInfo.Kind kind = kind(device.number(CL.CL_DEVICE_TYPE));
    long floats = device.number(CL.CL_DEVICE_SINGLE_FP_CONFIG);
    return new DeviceInfo(
        device.text(CL.CL_DEVICE_NAME),
        platform,
        device.text(CL.CL_DEVICE_VERSION) + ", driver " + device.text(CL.CL_DRIVER_VERSION),
        kind,
        kind != DeviceInfo.Kind.CPU && device.number(CL.CL_DEVICE_HOST_UNIFIED_MEMORY) == 0,
        Math.max(1, device.count(CL.CL_DEVICE_MAX_COMPUTE_UNITS)),
        device.number(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
        device.number(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        device.count(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE),
        maxItems(device.bytes(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES)),
        device.number(CL.CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
        (floats & CL.CL_FP_DENORM) != 0,
        (floats & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
        groupSupport(platform, device),
        // These pass a list of pointers, of any length, although they report the least limit.
        platform.equals(OCLGRIND) || (platform.startsWith(POCL) && kind == DeviceInfo.Kind.CPU)
            ? ArgumentLimit.NONE
            : ArgumentLimit.of(device.number(CL.CL_DEVICE_MAX_PARAMETER_SIZE)));
  }

  private static GroupSupport groupSupport(String platform, Query device) {
    String extensions = " " + device.text(CL.CL_DEVICE_EXTENSIONS) + " ";
    int capability =
        platform.startsWith("NVIDIA")
                && extensions.contains(" cl_nv_device_attribute_query ")
                && !WITHOUT_PTX
            ? 10 * device.count(COMPUTE_CAPABILITY_MAJOR) + device.count(COMPUTE_CAPABILITY_MINOR)
            : 0;
    boolean subGroups = false;
    if (platform.startsWith("Intel")
        && extensions.contains(" cl_intel_subgroups ")
        && extensions.contains(" cl_intel_required_subgroup_size ")) {
      for (ByteBuffer sizes = device.bytes(SUB_GROUP_SIZES); sizes.hasRemaining(); ) {
        subGroups |= nextSize(sizes) == 32;
      }
    }
    return new GroupSupport(
        capability == HOPPER && device.text(CL.CL_DRIVER_VERSION).compareTo(FIRST_LARGE_LOCAL) >= 0
            ? HOPPER_LOCAL_BYTES
            : device.number(CL.CL_DEVICE_LOCAL_MEM_SIZE),
        extensions.contains(" cl_khr_int64_base_atomics "),
        capability >= OLDEST_PTX ? capability : 0,
        subGroups,
        fence(platform, device));
  }

  /** Oclgrind simulates a memory without caches, so any fence will do there. */
  private static Fence fence(String platform, Query device) {
    if (platform.startsWith("NVIDIA") || platform.startsWith(POCL) || platform.equals(OCLGRIND)) {
      return Fence.OF_DRIVER;
    }
    boolean isThird = device.text(CL.CL_DEVICE_VERSION).startsWith("OpenCL 3.");
    return standardFence(
        device.text(CL.CL_DEVICE_OPENCL_C_VERSION),
        isThird ? device.number(ATOMIC_FENCE_CAPABILITIES) : 0);
  }

  static Fence standardFence(String language, long capabilities) {
    if ((capabilities & ORDER_SEQ_CST) != 0 && (capabilities & SCOPE_DEVICE) != 0) {
      return Fence.OPENCL_3;
    }
    return language.startsWith("OpenCL C 2.") ? Fence.OPENCL_2 : Fence.NONE;
  }

  private static long nextSize(ByteBuffer sizes) {
    return Sizeof.size_t == Long.BYTES ? sizes.getLong() : sizes.getInt();
  }

  /** A simulator such as Oclgrind claims every type. It counts as a GPU, whose paths it checks. */
  private static DeviceInfo.Kind kind(long type) {
    if ((type & CL.CL_DEVICE_TYPE_GPU) != 0) {
      return DeviceInfo.Kind.GPU;
    }
    return (type & CL.CL_DEVICE_TYPE_CPU) != 0 ? DeviceInfo.Kind.CPU : DeviceInfo.Kind.OTHER;
  }

  private static List<Integer> maxItems(ByteBuffer sizes) {
    List<Integer> limits = new ArrayList<>();
    for (int dimension = 0; dimension < 3; dimension++) {
      limits.add((int) Math.min(nextSize(sizes), Integer.MAX_VALUE));
    }
    return List.copyOf(limits);
  }
}
