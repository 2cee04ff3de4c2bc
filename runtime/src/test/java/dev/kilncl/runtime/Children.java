package dev.kilncl.runtime;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jocl.CL;
import org.jocl.cl_platform_id;

/** Steps that the main classes of child JVMs share. */
public final class Children {
  private Children() {}

  @SuppressWarnings("exports") // Tests are compiled into the module, but are not its API.
  public static Function cFunction(String name) {
    return NativeLibrary.getProcess().getFunction(name);
  }

  /** Finds an OpenCL device the way that a user does, and never settles for the JVM. */
  static Device openCl() {
    String request = DeviceSelection.request(null, System.getenv("KILN_DEVICE"));
    if (request.isEmpty() || request.equals("jvm")) {
      System.setProperty("kiln.device", "opencl");
    }
    return Device.best();
  }

  /** Opens a context, builds a program, runs it, closes the context and returns 6. */
  static long compute() {
    try (DeviceContext context = DeviceContext.open(openCl())) {
      return new FixtureLauncher(context).series(4);
    }
  }

  /** Leaves an array open, with a launch in flight that makes all its elements 1. */
  static DeviceInts enqueue(DeviceContext context) {
    DeviceInts array = context.ints(1 << 16);
    new FixtureLauncher(context).increment(array.length(), array, array);
    return array;
  }

  /** Starts the drivers as an application does that calls JOCL itself. */
  static void startDriversWithJocl() {
    int[] count = new int[1];
    CL.clGetPlatformIDs(0, null, count);
    cl_platform_id[] platforms = new cl_platform_id[count[0]];
    CL.clGetPlatformIDs(platforms.length, platforms, null);
    for (cl_platform_id platform : platforms) {
      CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, count);
    }
  }

  static void atExit(Runnable hook) {
    Runtime.getRuntime().addShutdownHook(new Thread(hook));
  }

  /** Waits for a signal, or for {@link ChildProcess#send} to send an empty line. */
  static void awaitParent() {
    try {
      System.in.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
