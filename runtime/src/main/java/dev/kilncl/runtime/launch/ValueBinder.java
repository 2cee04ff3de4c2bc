package dev.kilncl.runtime.launch;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.DeviceValue;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.backend.Resident;
import dev.kilncl.runtime.internal.bridge.Bridge;
import dev.kilncl.runtime.internal.descriptor.HostInput;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.Structure;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Binds the arguments that hold arrays, as Java values or as {@link DeviceValue}s. */
final class ValueBinder {
  private ValueBinder() {}

  /** Sets the hidden arguments that come from declared ones to their columns. */
  static void takeApart(Object[] arguments, CompiledKernel kernel) {
    KernelSpec spec = kernel.spec();
    for (Map.Entry<Integer, Structure> value : spec.host().values().entrySet()) {
      String name = spec.parameters().get(value.getKey()).name();
      Object whole = arguments[value.getKey()];
      Structure structure = value.getValue();
      Resident resident =
          whole instanceof DeviceValue<?> handle ? open(handle, name, kernel) : null;
      if (whole != null
          && (resident == null ? whole.getClass() : resident.structure.javaType)
              != structure.javaType) {
        throw new IllegalArgumentException(
            name + " is no " + structure.javaType.getTypeName() + Binder.where(kernel));
      }
      String missing = whole == null ? "" : resident == null ? structure.nullPath(whole) : null;
      if (missing != null) {
        throw new NullPointerException(name + missing + " is null" + Binder.where(kernel));
      }
      for (int p = spec.declaredCount(); p < arguments.length; p++) {
        if (spec.hidden(p).whole() == value.getKey()) {
          Structure.Column column = column(p, kernel);
          arguments[p] =
              resident == null
                  ? gather(structure, column, whole, arguments, spec)
                  : resident.part(column.number());
        }
      }
    }
  }

  /** A value that is passed twice has each column once, so that this is one array too. */
  @SuppressWarnings("ReferenceEquality")
  private static Object gather(
      Structure structure,
      Structure.Column column,
      Object whole,
      Object[] arguments,
      KernelSpec spec) {
    for (int p = spec.declaredCount(); p < arguments.length; p++) {
      HostInput.Hidden other = spec.hidden(p);
      if (arguments[p] != null
          && other.whole() >= 0
          && arguments[other.whole()] == whole
          && other.path().equals(column.path())) {
        return arguments[p];
      }
    }
    return structure.gather(column, whole);
  }

  private static boolean isCompared(int parameter, KernelSpec spec) {
    return spec.host().hidden().stream()
        .anyMatch(
            each ->
                each.source() == HostInput.Source.SAME
                    && each.subject().contains(Integer.toString(parameter)));
  }

  /** Returns whether an argument for a nested array has rows of different lengths. */
  static boolean hasJagged(Object[] arguments, CompiledKernel kernel) {
    for (int p = 0; p < arguments.length; p++) {
      Parameter parameter = kernel.spec().parameters().get(p);
      if (parameter.dimensions() > 1 && isJagged(arguments[p], parameter, kernel)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isJagged(
      @Nullable Object argument, Parameter parameter, CompiledKernel kernel) {
    Object array =
        argument instanceof DeviceValue<?> handle
            ? open(handle, parameter.name(), kernel).part(0)
            : argument;
    if (array instanceof Resident.Part part) {
      return !part.nesting().isRectangular();
    }
    return array != null
        && parameter.accepts(array)
        && !Binder.hostArray(parameter, array, kernel).nesting().isRectangular();
  }

  private static Structure.Column column(int position, CompiledKernel kernel) {
    HostInput.Hidden source = kernel.spec().hidden(position);
    Parameter parameter = kernel.spec().parameters().get(position);
    Structure.Column column =
        requireNonNull(kernel.spec().host().values().get(source.whole())).column(source.path());
    boolean isTable = source.source() == HostInput.Source.STARTS;
    if (column == null
        || (source.source() == HostInput.Source.PART
            ? column.axes() != parameter.dimensions()
            : column.axes() <= (isTable ? axis(source) : 0))
        || (!isTable && column.type().javaType() != parameter.type().javaType())) {
      throw new KilnException(
          "The type of "
              + parameter.name()
              + " has changed since "
              + kernel.name()
              + " was compiled. Recompile its class.");
    }
    return column;
  }

  private static int axis(HostInput.Hidden table) {
    return Integer.parseInt(table.subject().get(2));
  }

  /** Sets a declared parameter. The call holds references afterwards. */
  static void bind(
      Call call, int position, DeviceValue<?> handle, CompiledKernel kernel, Backend backend) {
    Parameter parameter = kernel.spec().parameters().get(position);
    Resident resident = open(handle, parameter.name(), kernel);
    if (resident.arena != backend.arena()) {
      throw new IllegalArgumentException(
          parameter.name() + " belongs to another context" + Binder.where(kernel));
    } else if (parameter.kind() != Parameter.Kind.VALUE
        && resident.structure.javaType != parameter.javaType()) {
      throw new IllegalArgumentException(
          parameter.name() + " is no " + parameter.javaType().getTypeName() + Binder.where(kernel));
    } else if (!resident.tryRetain()) {
      throw closed(parameter.name(), kernel);
    }
    if (parameter.kind() == Parameter.Kind.VALUE) {
      call.setResident(position, resident);
      return;
    }
    try {
      setColumn(call, position, (Resident.Part) resident.part(0), kernel);
    } finally {
      resident.release(false);
    }
  }

  /** Sets a hidden array from its column, once the declared parameters are set. */
  static void bindColumn(
      Call call, int position, Object argument, CompiledKernel kernel, Backend backend) {
    HostInput.Hidden source = kernel.spec().hidden(position);
    Structure.Column column = column(position, kernel);
    Resident resident = call.resident(source.whole());
    boolean isTable = source.source() == HostInput.Source.STARTS;
    if (resident != null) {
      setColumn(
          call,
          position,
          isTable
              ? resident.starts(column.number(), axis(source), backend)
              : (Resident.Part) argument,
          kernel);
      return;
    }
    String name = kernel.spec().parameters().get(source.whole()).name() + column.path();
    HostArray host = new HostArray(name, column.type(), column.axes(), argument, kernel.name());
    if (source.source() == HostInput.Source.PART) {
      host.requireRectangular();
    }
    call.setJavaArray(
        position,
        isTable
            ? new HostArray(
                name, ElementType.INT, 1, host.nesting().starts(axis(source)), kernel.name())
            : host);
  }

  private static void setColumn(
      Call call, int position, Resident.Part part, CompiledKernel kernel) {
    Parameter parameter = kernel.spec().parameters().get(position);
    if (parameter.dimensions() > 1 && !part.nesting().isRectangular()) {
      throw new IllegalArgumentException(
          parameter.name()
              + " is jagged, but for this kernel a nested array must be rectangular"
              + Binder.where(kernel));
    } else if (part.twin() != null
        && (parameter.written() || isCompared(position, kernel.spec()))) {
      throw new IllegalArgumentException(
          part.twin()
              + " were one array when they were uploaded, and the kernel writes or compares it. A device holds them apart: upload a copy for one of them"
              + Binder.where(kernel));
    }
    call.setColumn(position, part);
  }

  private static Resident open(DeviceValue<?> handle, String name, CompiledKernel kernel) {
    Resident resident = Bridge.get().resident(handle);
    if (resident == null) {
      throw closed(name, kernel);
    }
    return resident;
  }

  private static IllegalStateException closed(String name, CompiledKernel kernel) {
    return new IllegalStateException(name + " is closed" + Binder.where(kernel));
  }
}
