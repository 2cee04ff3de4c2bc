package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Site;
import dev.kilncl.runtime.internal.descriptor.UserClasses;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes one kernel's faults read the same on every device. */
public final class FaultDecoder {
  /** The size of a fault record on an OpenCL device. */
  public static final int RECORD_INTS = 64;

  private static final int SITE = 0;
  private static final int INDEX = 1;
  private static final int LENGTH = 2;
  private static final int WORK_ITEM = 4;
  private static final int MORE_DETAILS = 16;
  private static final String BY_ZERO = "/ by zero";

  private final UserClasses classes;
  private final String className;
  private final String kernelName;
  private final KernelSpec kernel;
  private final List<Site> sites;

  public FaultDecoder(UserClasses classes, KernelSpec kernel, List<Site> sites) {
    this.classes = classes;
    className = classes.owner();
    kernelName =
        classes.simpleName()
            + "."
            + kernel.name()
            + (kernel.loops().isEmpty() ? "" : "[" + kernel.loops() + "]");
    this.kernel = kernel;
    this.sites = sites;
  }

  /** Returns the kernel's name for messages, such as {@code Blas.saxpy}. */
  public String kernelName() {
    return kernelName;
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
    long[] indices = new long[kernel.group() == null ? kernel.indexCount() : Group.DIMENSIONS];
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
          case THROW, MAKE ->
              locate(
                  ExceptionMaker.make(
                      Objects.requireNonNull(site.exception()), details(records, start), classes),
                  false,
                  indices);
        };
    return isKernel(site.frame())
        ? Fault.withFrames(exception, site.frame())
        : Fault.withFrames(exception, site.frame(), kernelFrame());
  }

  private static int[] details(int[] records, int start) {
    int[] details = Arrays.copyOfRange(records, start + MORE_DETAILS - 2, start + RECORD_INTS);
    details[0] = records[start + INDEX];
    details[1] = records[start + LENGTH];
    return details;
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
    Throwable located = locate(thrown, shared, indices);
    if (depth > 0) {
      // A device knows the call of Math.addExact or Atomics.add, and no frame within it.
      int top = 0;
      while (top < depth - 1 && isLibrary(trace[top])) {
        top++;
      }
      return Fault.withFrames(located, Arrays.copyOfRange(trace, top, depth));
    }
    return isReworded(thrown, shared)
        ? Fault.withFrames(located, kernelFrame())
        : Fault.unchanged(thrown);
  }

  private static boolean isLibrary(StackTraceElement frame) {
    return "java.base".equals(frame.getModuleName())
        || frame.getClassName().startsWith("dev.kilncl.kernel.")
        || frame.getClassName().startsWith("dev.kilncl.runtime.internal.");
  }

  /** Names the work-item: in the message of what the JVM itself raises, and else in a note. */
  private Throwable locate(Throwable thrown, boolean shared, long[] indices) {
    if (!isReworded(thrown, shared)) {
      thrown.addSuppressed(new WorkItemNote(place(indices)));
      return thrown;
    }
    return thrown instanceof ArithmeticException
        ? new ArithmeticException((shared ? BY_ZERO : thrown.getMessage()) + where(indices))
        : new ArrayIndexOutOfBoundsException(
            (shared ? "Index out of bounds" : thrown.getMessage()) + where(indices));
  }

  private static boolean isReworded(Throwable thrown, boolean shared) {
    if (thrown.getClass() == ArithmeticException.class) {
      return shared || thrown.getMessage() != null;
    }
    return thrown.getClass() == ArrayIndexOutOfBoundsException.class
        && (shared
            || String.valueOf(thrown.getMessage())
                .matches("Index -?\\d+ out of bounds for length \\d+"));
  }

  private String where(long[] indices) {
    return " (" + place(indices) + ")";
  }

  private String place(long[] indices) {
    StringBuilder text = new StringBuilder("in ").append(kernelName());
    Group group = kernel.group();
    for (int i = 0; i < indices.length; i++) {
      if (group != null && i >= group.sizes().size() && indices[i] == 0) {
        continue;
      }
      text.append(i == 0 ? " at " : ", ")
          .append(group == null ? kernel.parameters().get(i).name() : "globalId(" + i + ")")
          .append(" = ")
          .append(indices[i]);
    }
    return text.toString();
  }

  private boolean isKernel(StackTraceElement frame) {
    return frame.getClassName().equals(className) && frame.getMethodName().equals(kernel.name());
  }

  private StackTraceElement kernelFrame() {
    return new StackTraceElement(className, kernel.name(), kernel.file(), kernel.line());
  }
}
