package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceValue;
import dev.kilncl.runtime.Grid;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.backend.Signature;
import dev.kilncl.runtime.internal.bridge.Bridge;
import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.descriptor.HostInput;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.SealedType;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Span;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks a launcher's arguments against the kernel's descriptor, and puts them into a call. */
final class Binder {
  private final CompiledKernel kernel;
  private final KernelSpec spec;
  private final Signature signature;
  private final Backend backend;
  private final Arena arena;
  private final Bridge bridge = Bridge.get();
  final boolean takesHostInput;

  /** Made on first need, since that may refuse a type. */
  private volatile @Nullable ValueBinder values;

  Binder(CompiledKernel kernel, Backend backend) {
    this.kernel = kernel;
    this.backend = backend;
    spec = kernel.spec();
    signature = kernel.signature();
    arena = backend.arena();
    takesHostInput = !spec.host().isEmpty();
  }

  /** Returns the launcher's arguments, and after them their parts and what static fields hold. */
  Object[] withHidden(Object[] declared) {
    if (declared.length != signature.declaredCount) {
      throw mismatch();
    } else if (!takesHostInput) {
      return declared;
    }
    kernel.copiedCode().check();
    Object[] all = Arrays.copyOf(declared, signature.count);
    values().takeApart(all);
    kernel.statics().fill(all);
    return all;
  }

  /** Whether it returns or throws, the caller must release the call. */
  void bind(Call call, Object[] arguments) {
    int declared = signature.declaredCount;
    for (int i = 0; i < declared; i++) {
      Object argument = arguments[i];
      ValueType elements = signature.flatArrays[i];
      if (elements != null && argument instanceof DeviceArray array) {
        call.setDeviceArray(i, acquire(array, elements, i));
      } else if (signature.primitives[i] == ElementType.INT && argument instanceof Integer number) {
        setBits(call, i, number);
      } else {
        bindOther(call, i, argument);
      }
    }
    for (int i = declared; i < arguments.length; i++) {
      if (spec.parameters().get(i).kind() != Parameter.Kind.ARRAY) {
        setScalar(call, i, areOneDeviceArray(spec.hidden(i), call) ? true : arguments[i]);
      } else if (spec.hidden(i).source().isPart()) {
        values().bindColumn(call, i, arguments[i]);
      }
    }
    // These may be among the others.
    for (int i = declared; i < arguments.length; i++) {
      if (spec.parameters().get(i).kind() == Parameter.Kind.ARRAY
          && !spec.hidden(i).source().isPart()) {
        bindStatic(call, i, arguments[i]);
      }
    }
    call.checkJavaArrays();
  }

  ValueBinder values() {
    ValueBinder known = values;
    if (known == null) {
      known = new ValueBinder(kernel, backend);
      values = known;
    }
    return known;
  }

  private void bindOther(Call call, int i, @Nullable Object argument) {
    Parameter parameter = spec.parameters().get(i);
    Parameter.Kind kind = parameter.kind();
    if (argument == null) {
      String name = kind == Parameter.Kind.GRID ? "grid" : parameter.name();
      throw new NullPointerException(name + " is null" + where());
    } else if (kind == Parameter.Kind.GRID && argument instanceof Grid grid) {
      call.setGrid(items(grid));
    } else if (kind != Parameter.Kind.ARRAY && kind != Parameter.Kind.VALUE) {
      setScalar(call, i, argument);
    } else if (argument instanceof DeviceValue<?> value) {
      values().bind(call, i, value);
    } else if (kind == Parameter.Kind.ARRAY) {
      requireType(parameter.accepts(argument), parameter);
      HostArray host = hostArray(parameter, argument);
      if (kernel.jagged() < 0) {
        host.requireRectangular();
      }
      call.setJavaArray(i, host);
    }
  }

  private HostArray hostArray(Parameter parameter, Object array) {
    return new HostArray(
        parameter.name(), parameter.type(), parameter.dimensions(), array, kernel.name());
  }

  void bindStatic(Call call, int i, Object argument) {
    Parameter parameter = spec.parameters().get(i);
    HostInput.Hidden source = spec.hidden(i);
    requireType(parameter.accepts(argument), parameter);
    if (isGiven(argument, call)) {
      call.setJavaArray(i, hostArray(parameter, argument));
    } else {
      Object key =
          source.subject().isEmpty() ? List.of(kernel.name(), spec.signature()) : source.subject();
      call.setMirror(i, backend.mirrors().acquire(key, parameter.type(), argument));
    }
  }

  /**
   * A static field's array that is an argument too, or a row of one, must see the stores to that.
   */
  private boolean isGiven(Object array, Call call) {
    for (int p = 0; p < spec.parameters().size(); p++) {
      HostArray given = call.hostArray(p);
      if (given != null && Arrays.asList(given.rows()).contains(array)) {
        return true;
      }
    }
    return false;
  }

  /** Two handles of one range are one array to a kernel's {@code ==}. */
  private static boolean areOneDeviceArray(HostInput.Hidden hidden, Call call) {
    if (hidden.source() != HostInput.Source.SAME) {
      return false;
    }
    Span first = call.spans[Integer.parseInt(hidden.subject().get(0))];
    return first != null
        && first.length > 0
        && first.equals(call.spans[Integer.parseInt(hidden.subject().get(1))]);
  }

  void setScalar(Call call, int position, Object value) {
    ElementType primitive = signature.primitives[position];
    if (primitive == null) {
      setObject(call, position, value);
    } else if (primitive.isBoxOf(value)) {
      setBits(call, position, primitive.bitsOf(value));
    } else {
      throw mismatch();
    }
  }

  private void setBits(Call call, int position, long bits) {
    if (position < signature.indexCount && bits < 0) {
      throw new IllegalArgumentException(
          "The extent of " + name(position) + " is negative: " + bits + where());
    }
    call.values[position] = bits;
  }

  private void setObject(Call call, int position, Object value) {
    Parameter parameter = spec.parameters().get(position);
    if (!(parameter.type() instanceof ReferenceType type)) {
      throw mismatch();
    }
    requireType(type.javaType().isInstance(value), parameter);
    String path = type.nullPath(value);
    if (path != null) {
      throw new NullPointerException(parameter.name() + path + " is null" + where());
    }
    call.setObject(position);
  }

  private long[] items(Grid grid) {
    Group group = Objects.requireNonNull(spec.group());
    long[] items = new long[Group.DIMENSIONS];
    for (int d = 0; d < items.length; d++) {
      items[d] = (long) grid.groupCount(d, group.size(d)) * group.size(d);
    }
    boolean isEmpty = items[0] == 0 || items[1] == 0 || items[2] == 0;
    for (int d = 0; d < items.length && !isEmpty; d++) {
      if (items[d] > Integer.MAX_VALUE) {
        throw new IllegalArgumentException(
            "grid has "
                + items[d]
                + " work-items in dimension "
                + d
                + ", with whole groups, but ids are ints"
                + where());
      }
    }
    return items;
  }

  /** Returns the first element of an array, with a reference. */
  Span acquireResult(@Nullable DeviceArray array, ValueType type) {
    if (array == null) {
      throw new NullPointerException("result is null" + where());
    } else if (array.length() == 0) {
      throw new IllegalArgumentException("result is empty" + where());
    }
    try {
      return acquire(array, type, signature.count).slice(0, 1);
    } finally {
      Reference.reachabilityFence(array);
    }
  }

  private Span acquire(DeviceArray array, ValueType type, int position) {
    Span span = bridge.tryAcquire(array);
    if (span == null) {
      throw new IllegalStateException(name(position) + " is closed" + where());
    } else if (span.storage.arena == arena && span.storage.type == type) {
      return span;
    }
    span.storage.release();
    if (span.storage.arena != arena) {
      throw new IllegalArgumentException(name(position) + " belongs to another context" + where());
    }
    throw wrongType(
        position < signature.count
            ? spec.parameters().get(position)
            : new Parameter(Parameter.Kind.ARRAY, type, 1, "result", false, true, false, false));
  }

  /** A reduction's result comes after the parameters. */
  private String name(int position) {
    return position < signature.count ? spec.parameters().get(position).name() : "result";
  }

  private void requireType(boolean matches, Parameter parameter) {
    if (!matches) {
      throw wrongType(parameter);
    }
  }

  /** A launcher cannot name the records and enums of a compact source file, and takes any. */
  private RuntimeException wrongType(Parameter parameter) {
    if (!(parameter.type() instanceof ReferenceType type)) {
      return mismatch();
    }
    String name = type.javaType().getName() + "[]".repeat(parameter.dimensions());
    String need =
        parameter.written() && type instanceof SealedType
            ? " is written, and must be made as a "
            : " is no ";
    return new IllegalArgumentException(parameter.name() + need + name + where());
  }

  KilnException mismatch() {
    return new KilnException(
        "The launcher of "
            + kernel.name()
            + " does not match its descriptor. Recompile its class in a clean build.");
  }

  private String where() {
    return kernel.where();
  }
}
