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
  private final CompiledKernel kernel;
  private final List<Parameter> parameters;
  private final Call call;
  private final Object[] values;

  JvmArguments(CompiledKernel kernel, Call call) {
    this.kernel = kernel;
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

  Object get(int parameter) {
    return values[parameter];
  }

  void copyBack() {
    for (int i = 0; i < values.length; i++) {
      Span span = call.deviceArray(i);
      if (span != null && parameters.get(i).written() && !isWhole(span)) {
        storage(span).write(values[i], span.offset(), span.length());
      }
    }
  }

  private Object arrayFor(int parameter, Span span) {
    Object alias = null;
    for (int earlier = 0; earlier < parameter; earlier++) {
      Span other = call.deviceArray(earlier);
      if (other != null && other.overlaps(span)) {
        if (other.contains(span) && span.contains(other)) {
          alias = values[earlier];
        } else {
          refuseConflict(parameters.get(earlier), parameters.get(parameter));
        }
      }
    }
    if (alias != null) {
      return alias;
    }
    if (isWhole(span)) {
      return storage(span).elements();
    }
    Object copy = span.storage().type().newArray(span.length());
    System.arraycopy(storage(span).elements(), span.offset(), copy, 0, span.length());
    return copy;
  }

  /** With separate copies, a store through one slice would silently not show in the other. */
  private void refuseConflict(Parameter a, Parameter b) {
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
