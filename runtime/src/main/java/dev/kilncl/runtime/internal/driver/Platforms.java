package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.KilnException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Sizeof;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** Lists the usable devices of every platform. A broken platform does not hide the others. */
final class Platforms {
  private Platforms() {}

  static void scan(List<Driver> drivers, List<String> problems) {
    cl_platform_id[] platforms = platforms();
    if (platforms.length == 0) {
      problems.add("The OpenCL loader is installed, but no driver is.");
    }
    for (cl_platform_id platform : platforms) {
      String name = "(unnamed)";
      try {
        name = Query.of(platform).text(CL.CL_PLATFORM_NAME);
        cl_device_id[] devices = devices(platform);
        if (devices.length == 0) {
          problems.add("The platform " + name + " has no devices.");
        }
        for (cl_device_id device : devices) {
          Query query = Query.of(device);
          if (isUsable(query)) {
            drivers.add(new JoclDriver(platform, device, describe(name, query)));
          } else {
            problems.add(
                query.text(CL.CL_DEVICE_NAME) + " is unavailable or cannot compile OpenCL C 1.2.");
          }
        }
      } catch (KilnException e) {
        problems.add("The platform " + name + " does not work: " + e.getMessage() + ".");
      }
    }
  }

  private static cl_platform_id[] platforms() {
    int status;
    int[] count = new int[1];
    cl_platform_id[] platforms = {};
    try {
      status = CL.clGetPlatformIDs(0, null, count);
      if (status == CL.CL_SUCCESS && count[0] > 0) {
        platforms = new cl_platform_id[count[0]];
        status = CL.clGetPlatformIDs(platforms.length, platforms, null);
      }
    } catch (CLException e) {
      status = e.getStatus();
    }
    if (status == CL.CL_PLATFORM_NOT_FOUND_KHR) {
      return new cl_platform_id[0];
    }
    Status.check("clGetPlatformIDs", status);
    return platforms;
  }

  private static cl_device_id[] devices(cl_platform_id platform) {
    int status;
    int[] count = new int[1];
    cl_device_id[] devices = {};
    try {
      status = CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, count);
      if (status == CL.CL_SUCCESS && count[0] > 0) {
        devices = new cl_device_id[count[0]];
        status = CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, devices.length, devices, null);
      }
    } catch (CLException e) {
      status = e.getStatus();
    }
    if (status == CL.CL_DEVICE_NOT_FOUND) {
      return new cl_device_id[0];
    }
    Status.check("clGetDeviceIDs", status);
    return devices;
  }

  private static boolean isUsable(Query device) {
    String version = device.text(CL.CL_DEVICE_VERSION);
    return !version.startsWith("OpenCL 1.0")
        && !version.startsWith("OpenCL 1.1")
        && device.number(CL.CL_DEVICE_AVAILABLE) != 0
        && device.number(CL.CL_DEVICE_COMPILER_AVAILABLE) != 0;
  }

  @SuppressWarnings(
      "deprecation") // OpenCL 2.0 deprecates the unified-memory query, with no successor.
  private static DeviceInfo describe(String platform, Query device) {
    DeviceInfo.Kind kind = kind(device.number(CL.CL_DEVICE_TYPE));
    long floats = device.number(CL.CL_DEVICE_SINGLE_FP_CONFIG);
    return new DeviceInfo(
        device.text(CL.CL_DEVICE_NAME),
        platform,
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
