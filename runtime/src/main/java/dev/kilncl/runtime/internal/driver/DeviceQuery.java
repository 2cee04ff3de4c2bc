package dev.kilncl.runtime.internal.driver;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jocl.CL;
import org.jocl.Sizeof;

/** Asks the driver about one device. */
final class DeviceQuery {
  private DeviceQuery() {}

  static boolean isUsable(Query device) {
    String version = device.text(CL.CL_DEVICE_VERSION);
    return !version.startsWith("OpenCL 1.0")
        && !version.startsWith("OpenCL 1.1")
        && device.number(CL.CL_DEVICE_AVAILABLE) != 0
        && device.number(CL.CL_DEVICE_COMPILER_AVAILABLE) != 0;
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
        (floats & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0);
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
      long size = Sizeof.size_t == Long.BYTES ? sizes.getLong() : sizes.getInt();
      limits.add((int) Math.min(size, Integer.MAX_VALUE));
    }
    return List.copyOf(limits);
  }
}
