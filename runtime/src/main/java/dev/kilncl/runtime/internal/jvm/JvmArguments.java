package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.List;

/**
 * A call's arguments as a kernel's Java method takes them. Java has no view of part of an array, so
 * a slice is copied in and out.
 */
final class JvmArguments {

  private final List<Parameter> parameters;
  private final Call call;
  private final Object[] values;

  JvmArguments(CompiledKernel kernel, Call call) {

    this.call = call;
    parameters = kernel.spec().parameters();
    values = new Object[parameters.size()];
    for (int i = 0; i < values.length; i++) {
      Object array = call.javaArray(i);
      Span span = call.deviceArray(i);
      if (array != null) {
        values[i] = array;
      } else if (span != null) {
        if (parameters.get(i).read()) {
          storage(span).requireValues(span.offset(), span.length());
        }
        values[i] = arrayFor(i, span);
      } else {
        values[i] = call.boxed(i);
      }
    }
  }

  /** Returns them by parameter, not to be changed. */
  Object[] values() {
    return values;
  }

  void copyBack() {
    for (int i = 0; i < values.length; i++) {
      Span span = call.deviceArray(i);
      if (span != null && parameters.get(i).written() && !isWhole(span)) {
        System.arraycopy(values[i], 0, storage(span).elements(), span.offset(), span.length());
      }
    }
  }

  private Object arrayFor(int parameter, Span span) {
    for (int earlier = 0; earlier < parameter; earlier++) {
      Span other = call.deviceArray(earlier);
      if (other != null && other.overlaps(span) && other.equals(span)) {
        return values[earlier];
      }
    }
    if (isWhole(span)) {
      return storage(span).elements();
    }
    Object copy = span.storage().type().newArray(span.length());
    System.arraycopy(storage(span).elements(), span.offset(), copy, 0, span.length());
    return copy;
  }

  /** With separate copies, a store through one slice would silently not show in the other. */
  static void refusePartialOverlaps(CompiledKernel kernel, Call call) {
    List<Parameter> parameters = kernel.spec().parameters();
    for (int later = 0; later < parameters.size(); later++) {
      Span span = call.deviceArray(later);
      for (int earlier = 0; span != null && earlier < later; earlier++) {
        Span other = call.deviceArray(earlier);
        if (other != null && other.overlaps(span) && !other.equals(span)) {
          refuseConflict(kernel, parameters.get(earlier), parameters.get(later));
        }
      }
    }
  }

  private static void refuseConflict(CompiledKernel kernel, Parameter a, Parameter b) {
    if ((a.written() && (b.read() || b.written())) || (b.written() && a.read())) {
      throw new IllegalArgumentException(
          a.name()
              + " and "
              + b.name()
              + " overlap in part, and "
              + kernel.name()
              + " writes one of them. The JVM device cannot run that: pass the whole array and an offset.");
    }
  }

  private static boolean isWhole(Span span) {
    return span.length() == span.storage().length();
  }

  private static HeapStorage storage(Span span) {
    return (HeapStorage) span.storage();
  }
}
