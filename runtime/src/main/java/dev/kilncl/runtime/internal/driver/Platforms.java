package dev.kilncl.runtime.internal.driver;

import java.util.List;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** Lists the usable devices of every platform. A broken platform does not hide the others. */
final class Platforms {
  /** JOCL's {@code CL_DEVICE_TYPE_ALL} sets all 64 bits, which Mesa's rusticl refuses. */
  private static final long ALL_TYPES = 0xFFFFFFFFL;

  private Platforms() {}

  static void scan(List<Driver> drivers, List<String> problems) {
    cl_platform_id[] platforms = platforms();
    if (platforms.length == 0) {
      problems.add(SetupFaults.noPlatform());
    }
    for (cl_platform_id platform : platforms) {
      String name = "(unnamed)";
      try {
        name = Query.of(platform).text(CL.CL_PLATFORM_NAME);
        cl_device_id[] devices = devices(platform);
        if (devices.length == 0) {
          problems.add(SetupFaults.noDevices(name));
        }
        for (cl_device_id device : devices) {
          Query query = Query.of(device);
          String problem = DeviceQuery.unusable(query);
          if (problem == null) {
            DeviceInfo info = DeviceQuery.describe(name, query);
            String fault = SetupFaults.cannotRun(info);
            if (fault == null) {
              drivers.add(new JoclDriver(platform, device, info, title(info.name(), drivers)));
            } else {
              problems.add(fault);
            }
          } else {
            problems.add(problem);
          }
        }
      } catch (RuntimeException e) {
        problems.add(SetupFaults.broken("The platform " + name, e));
      }
    }
  }

  private static String title(String name, List<Driver> earlier) {
    for (Driver driver : earlier) {
      if (driver.info().name().equals(name)) {
        return name + " (opencl:" + earlier.size() + ")";
      }
    }
    return name;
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
      status = CL.clGetDeviceIDs(platform, ALL_TYPES, 0, null, count);
      if (status == CL.CL_SUCCESS && count[0] > 0) {
        devices = new cl_device_id[count[0]];
        status = CL.clGetDeviceIDs(platform, ALL_TYPES, devices.length, devices, null);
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
}
