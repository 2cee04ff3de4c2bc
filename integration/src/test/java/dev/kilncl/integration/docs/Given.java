package dev.kilncl.integration.docs;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.JoclInterop;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;

/** The variables that the manual's statements take for granted. Each example is a subclass. */
public abstract class Given {
  protected final int n = 16;
  protected final float[] x = ramp(n * n);
  protected final float[] y = ramp(n * n);
  protected final float[] z = ramp(n * n);
  protected final float[] in = ramp(n * n);
  protected final float[] out = new float[n * n];
  protected final float[] scoreArray = ramp(n);
  protected final int[] idArray = new int[n];
  protected final DeviceContext context;
  protected final DeviceFloats dx;
  protected final DeviceFloats dy;
  protected final DeviceFloats dz;
  protected final cl_context clContext;
  protected final cl_device_id clDevice;
  protected final cl_mem clBuffer;

  private final JoclInterop.Loan loan;

  protected Given(Device device) {
    context = DeviceContext.open(device);
    dx = context.upload(x);
    dy = context.upload(y);
    dz = context.upload(z);
    DeviceFloats lent = context.floats(n);
    loan = JoclInterop.lend(context, lent);
    clContext = loan.context();
    clDevice = loan.device();
    clBuffer = loan.buffer(lent);
  }

  static float[] ramp(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = i % 7;
    }
    return values;
  }

  protected static void enqueueTheirKernel(cl_command_queue queue, cl_mem buffer, long offset) {
    CL.clEnqueueMarkerWithWaitList(queue, 0, null, null);
  }

  protected abstract void statements() throws Exception;

  /** Runs the example, and throws any fault that it left behind. */
  final void run() throws Exception {
    try (context;
        loan) {
      statements();
    }
  }
}
