package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Resident;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.Nesting;
import dev.kilncl.runtime.internal.element.Structure;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A call's arguments as a kernel's Java method takes them. Java has no view of part of an array, so
 * a slice or a nested array is copied in and out.
 */
final class JvmArguments {

  private final List<Parameter> parameters;
  private final Call call;
  private final Object[] values;
  private final Map<Resident, Object> assembled = new HashMap<>();

  JvmArguments(CompiledKernel kernel, Call call) {

    this.call = call;
    parameters = kernel.spec().parameters();
    values = new Object[parameters.size()];
    for (int i = 0; i < values.length; i++) {
      Object array = call.javaArray(i);
      Span span = call.spans[i];
      if (array != null) {
        values[i] = array;
      } else if (span != null && i < kernel.spec().declaredCount()) {
        if (parameters.get(i).read()) {
          storage(span).requireValues(span.offset, span.length);
        }
        values[i] = arrayFor(i, span);
      } else {
        values[i] = call.boxed(i);
      }
    }
    for (int i = 0; i < values.length; i++) {
      Resident resident = call.resident(i);
      if (resident != null) {
        values[i] = assemble(resident, i, kernel.spec());
      }
    }
  }

  /** Makes a Java value, whose own arrays then stand for its columns. */
  private Object assemble(Resident resident, int parameter, KernelSpec kernel) {
    Structure structure = resident.structure;
    Object value = assembled.get(resident);
    if (value == null) {
      value =
          structure.assemble(
              column ->
                  resident.part(column) instanceof Resident.Part part
                      ? javaArray(part.span(), part.nesting())
                      : resident.part(column));
      assembled.put(resident, value);
    }
    for (int p = kernel.declaredCount(); p < values.length; p++) {
      if (kernel.hidden(p).whole() == parameter && parameters.get(p).written()) {
        values[p] =
            structure.gather(
                Objects.requireNonNull(structure.column(kernel.hidden(p).path())), value);
      }
    }
    return value;
  }

  /** Returns them by parameter, not to be changed. */
  Object[] values() {
    return values;
  }

  void copyBack() {
    for (int i = 0; i < values.length; i++) {
      Span span = call.spans[i];
      if (span != null && parameters.get(i).written() && values[i] != storage(span).elements()) {
        Nesting.flatten(values[i], storage(span).elements(), span.offset);
      }
    }
  }

  private Object arrayFor(int parameter, Span span) {
    for (int earlier = 0; earlier < parameter; earlier++) {
      Span other = call.spans[earlier];
      if (other != null && other.overlaps(span) && areAlike(call, earlier, parameter)) {
        return values[earlier];
      }
    }
    Nesting nesting = call.nesting(parameter);
    return javaArray(span, nesting == null ? Nesting.rectangular(span.length) : nesting);
  }

  private static Object javaArray(Span span, Nesting nesting) {
    return nesting.axes() == 1 && isWhole(span)
        ? storage(span).elements()
        : nesting.nest(storage(span).elements(), span.offset);
  }

  private static boolean areAlike(Call call, int first, int second) {
    return Objects.equals(call.spans[first], call.spans[second])
        && Objects.equals(call.nesting(first), call.nesting(second));
  }

  /** With separate copies, a store through one slice would silently not show in the other. */
  static void refusePartialOverlaps(CompiledKernel kernel, Call call) {
    List<Parameter> parameters = kernel.spec().parameters();
    for (int later = 0; later < parameters.size(); later++) {
      Span span = call.spans[later];
      for (int earlier = 0; span != null && earlier < later; earlier++) {
        Span other = call.spans[earlier];
        if (other != null && other.overlaps(span) && !areAlike(call, earlier, later)) {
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
              + " overlap in part, or differ in shape, and "
              + kernel.name()
              + " writes one of them. The JVM device cannot run that: pass the whole array and an offset.");
    }
  }

  private static boolean isWhole(Span span) {
    return span.length == span.storage.length;
  }

  private static HeapStorage storage(Span span) {
    return (HeapStorage) span.storage;
  }
}
