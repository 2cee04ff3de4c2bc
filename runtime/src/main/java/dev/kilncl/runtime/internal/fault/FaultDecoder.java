package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Site;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one kernel's faults read the same on every device. */
public final class FaultDecoder {
  /** The size of a fault record on an OpenCL device. */
  public static final int RECORD_INTS = 16;

  private static final int SITE = 0;
  private static final int INDEX = 1;
  private static final int LENGTH = 2;
  private static final int WORK_ITEM = 4;
  private static final String BY_ZERO = "/ by zero";

  private final String className;
  private final KernelSpec kernel;
  private final List<Site> sites;

  public FaultDecoder(String className, KernelSpec kernel, List<Site> sites) {
    this.className = className;
    this.kernel = kernel;
    this.sites = sites;
  }

  /** Returns the kernel's name for messages, such as {@code Blas.saxpy}. */
  public String kernelName() {
    return className.substring(className.lastIndexOf('.') + 1).replace('$', '.')
        + "."
        + kernel.name();
  }

  /** Decodes the record that starts at the given place, or returns null if it is empty. */
  public @Nullable Fault fromRecord(int[] records, int start) {
    int number = records[start + SITE];
    if (number == 0) {
      return null;
    }
    if (number < 0 || number > sites.size()) {
      return Fault.withFrames(
          new KilnException(
              kernelName()
                  + " faulted at an unknown site, "
                  + number
                  + ". Recompile its class: the .cl and .kiln files do not match."),
          kernelFrame());
    }
    long[] indices = new long[kernel.indexCount()];
    for (int i = 0; i < indices.length; i++) {
      int low = start + WORK_ITEM + 2 * i;
      indices[i] = Integer.toUnsignedLong(records[low]) | ((long) records[low + 1] << 32);
    }
    Site site = sites.get(number - 1);
    Throwable exception =
        switch (site.kind()) {
          case INDEX ->
              new ArrayIndexOutOfBoundsException(
                  "Index "
                      + records[start + INDEX]
                      + " out of bounds for length "
                      + records[start + LENGTH]
                      + where(indices));
          case DIVIDE -> new ArithmeticException(BY_ZERO + where(indices));
        };
    return isKernel(site.frame())
        ? Fault.withFrames(exception, site.frame())
        : Fault.withFrames(exception, site.frame(), kernelFrame());
  }

  /** Wraps what the kernel's own method threw on the JVM device. */
  public Fault fromJvm(Throwable thrown, long[] indices) {
    StackTraceElement[] trace = thrown.getStackTrace();
    int depth = trace.length;
    while (depth > 0 && !isKernel(trace[depth - 1])) {
      depth--;
    }
    // HotSpot throws a shared exception, without message or frames, from code that throws often.
    boolean shared = trace.length == 0 && thrown.getMessage() == null;
    Throwable reworded = reword(thrown, shared, where(indices));
    if (depth > 0) {
      return Fault.withFrames(reworded == null ? thrown : reworded, Arrays.copyOf(trace, depth));
    }
    return reworded == null ? Fault.unchanged(thrown) : Fault.withFrames(reworded, kernelFrame());
  }

  /** Adds the work-item to the two exceptions that the JVM itself raises. Null for all others. */
  private static @Nullable Throwable reword(Throwable thrown, boolean shared, String where) {
    String message = String.valueOf(thrown.getMessage());
    if (thrown.getClass() == ArithmeticException.class && (shared || message.equals(BY_ZERO))) {
      return new ArithmeticException(BY_ZERO + where);
    }
    if (thrown.getClass() == ArrayIndexOutOfBoundsException.class
        && (shared || message.matches("Index -?\\d+ out of bounds for length \\d+"))) {
      return new ArrayIndexOutOfBoundsException((shared ? "Index out of bounds" : message) + where);
    }
    return null;
  }

  private String where(long[] indices) {
    StringBuilder text = new StringBuilder(" (in ").append(kernelName());
    for (int i = 0; i < indices.length; i++) {
      text.append(i == 0 ? " at " : ", ")
          .append(kernel.parameters().get(i).name())
          .append(" = ")
          .append(indices[i]);
    }
    return text.append(')').toString();
  }

  private boolean isKernel(StackTraceElement frame) {
    return frame.getClassName().equals(className) && frame.getMethodName().equals(kernel.name());
  }

  private StackTraceElement kernelFrame() {
    return new StackTraceElement(className, kernel.name(), kernel.file(), kernel.line());
  }
}
