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
import org.jspecify.annotations.Nullable;

/** Binds the arguments that hold arrays, as Java values or as {@link DeviceValue}s. */
final class ValueBinder {
  private final CompiledKernel kernel;
  private final KernelSpec spec;
  private final Backend backend;

  /** By parameter: the type of a declared one that holds arrays. */
  private final @Nullable Structure[] structures;

  /** By parameter: what a hidden one has of those. */
  final Structure.@Nullable Column[] columns;

  ValueBinder(CompiledKernel kernel, Backend backend) {
    this.kernel = kernel;
    this.backend = backend;
    spec = kernel.spec();
    structures = new Structure[spec.declaredCount()];
    for (int p = 0; p < structures.length; p++) {
      structures[p] = spec.host().values().get(p);
    }
    columns = new Structure.Column[spec.parameters().size()];
    for (int p = structures.length; p < columns.length; p++) {
      columns[p] = spec.hidden(p).whole() < 0 ? null : findColumn(p);
    }
  }

  private Structure.Column findColumn(int position) {
    HostInput.Hidden source = spec.hidden(position);
    Parameter parameter = spec.parameters().get(position);
    Structure.Column column = requireNonNull(structures[source.whole()]).column(source.path());
    if (column == null
        || (source.source() == HostInput.Source.PART
            ? column.axes() != parameter.dimensions()
            : column.axes() <= source.axis())
        || (source.source() != HostInput.Source.STARTS
            && column.type().javaType() != parameter.type().javaType())) {
      throw new KilnException(
          "The type of "
              + parameter.name()
              + " has changed since "
              + kernel.name()
              + " was compiled. Recompile its class.");
    }
    return column;
  }

  /** Sets the hidden arguments that come from declared ones to their columns. */
  void takeApart(Object[] arguments) {
    for (int p = 0; p < structures.length; p++) {
      Structure structure = structures[p];
      if (structure != null) {
        takeApart(p, structure, arguments);
      }
    }
  }

  private void takeApart(int position, Structure structure, Object[] arguments) {
    String name = spec.parameters().get(position).name();
    Object whole = arguments[position];
    Resident resident = whole instanceof DeviceValue<?> handle ? open(handle, name) : null;
    if (whole != null
        && (resident == null ? whole.getClass() : resident.structure.javaType)
            != structure.javaType) {
      throw new IllegalArgumentException(
          name + " is no " + structure.javaType.getTypeName() + kernel.where());
    }
    String missing = whole == null ? "" : resident == null ? structure.nullPath(whole) : null;
    if (missing != null) {
      throw new NullPointerException(name + missing + " is null" + kernel.where());
    }
    for (int p = structures.length; p < columns.length; p++) {
      Structure.Column column = columns[p];
      if (column != null && spec.hidden(p).whole() == position) {
        arguments[p] =
            resident == null
                ? gather(structure, column, whole, arguments)
                : resident.part(column.number());
      }
    }
  }

  /** A value that is passed twice has each column once, so that this is one array too. */
  @SuppressWarnings("ReferenceEquality")
  private Object gather(
      Structure structure, Structure.Column column, Object whole, Object[] arguments) {
    for (int p = structures.length; p < columns.length; p++) {
      if (arguments[p] != null
          && columns[p] == column
          && arguments[spec.hidden(p).whole()] == whole) {
        return arguments[p];
      }
    }
    return structure.gather(column, whole);
  }

  /** Sets a declared parameter. The call holds references afterwards. */
  void bind(Call call, int position, DeviceValue<?> handle) {
    Parameter parameter = spec.parameters().get(position);
    Resident resident = open(handle, parameter.name());
    if (resident.arena != backend.arena()) {
      throw new IllegalArgumentException(
          parameter.name() + " belongs to another context" + kernel.where());
    } else if (parameter.kind() != Parameter.Kind.VALUE
        && resident.structure.javaType != parameter.javaType()) {
      throw new IllegalArgumentException(
          parameter.name() + " is no " + parameter.javaType().getTypeName() + kernel.where());
    } else if (!resident.tryRetain()) {
      throw closed(parameter.name());
    }
    if (parameter.kind() == Parameter.Kind.VALUE) {
      call.setResident(position, resident);
      return;
    }
    try {
      setColumn(call, position, (Resident.Part) resident.part(0));
    } finally {
      resident.release();
    }
  }

  /** Sets a hidden array from its column, once the declared parameters are set. */
  void bindColumn(Call call, int position, Object argument) {
    HostInput.Hidden source = spec.hidden(position);
    Structure.Column column = requireNonNull(columns[position]);
    Resident resident = call.resident(source.whole());
    boolean isTable = source.source() == HostInput.Source.STARTS;
    if (resident != null) {
      setColumn(
          call,
          position,
          isTable
              ? resident.starts(column.number(), source.axis(), backend)
              : (Resident.Part) argument);
      return;
    }
    String name = spec.parameters().get(source.whole()).name() + column.path();
    HostArray host = new HostArray(name, column.type(), column.axes(), argument, kernel.name());
    if (source.source() == HostInput.Source.PART && kernel.jagged() < 0) {
      host.requireRectangular();
    }
    call.setJavaArray(
        position,
        isTable
            ? new HostArray(
                name, ElementType.INT, 1, host.nesting().starts(source.axis()), kernel.name())
            : host);
  }

  private void setColumn(Call call, int position, Resident.Part part) {
    Parameter parameter = spec.parameters().get(position);
    if (parameter.dimensions() > 1 && !part.nesting().isRectangular() && kernel.jagged() < 0) {
      throw new IllegalArgumentException(
          parameter.name()
              + " is jagged, but for this kernel a nested array must be rectangular"
              + kernel.where());
    } else if (part.twin() != null && (parameter.written() || isCompared(position))) {
      throw new IllegalArgumentException(
          part.twin()
              + " were one array when they were uploaded, and the kernel writes or compares it. A device holds them apart: upload a copy for one of them"
              + kernel.where());
    }
    call.setColumn(position, part);
  }

  private boolean isCompared(int parameter) {
    return spec.host().hidden().stream()
        .anyMatch(
            each ->
                each.source() == HostInput.Source.SAME
                    && each.subject().contains(Integer.toString(parameter)));
  }

  private Resident open(DeviceValue<?> handle, String name) {
    Resident resident = Bridge.get().resident(handle);
    if (resident == null) {
      throw closed(name);
    }
    return resident;
  }

  private IllegalStateException closed(String name) {
    return new IllegalStateException(name + " is closed" + kernel.where());
  }
}
