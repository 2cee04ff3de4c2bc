package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceValue;
import dev.kilncl.runtime.Grid;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.bridge.Bridge;
import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.descriptor.HostInput;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.SealedType;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks a launcher's arguments against the kernel's descriptor, and puts them into a call. */
final class Binder {
  private Binder() {}

  /** Returns the launcher's arguments, and after them their parts and what static fields hold. */
  static Object[] withHidden(Object[] declared, CompiledKernel kernel) {
    requireMatch(declared.length == kernel.spec().declaredCount(), kernel);
    if (kernel.spec().host().isEmpty()) {
      return declared;
    }
    kernel.copiedCode().check();
    Object[] all = Arrays.copyOf(declared, kernel.spec().parameters().size());
    ValueBinder.takeApart(all, kernel);
    kernel.statics().fill(all);
    return all;
  }

  /** Whether it returns or throws, the caller must release the call. */
  static void bind(Call call, Object[] arguments, CompiledKernel kernel, Backend backend) {
    int declared = kernel.spec().declaredCount();
    for (int i = 0; i < declared; i++) {
      bindDeclared(call, i, arguments[i], kernel, backend);
    }
    for (int i = declared; i < arguments.length; i++) {
      if (kernel.spec().parameters().get(i).kind() != Parameter.Kind.ARRAY) {
        setScalar(
            call,
            i,
            areOneDeviceArray(kernel.spec().hidden(i), call) ? true : arguments[i],
            kernel);
      } else if (kernel.spec().hidden(i).source().isPart()) {
        ValueBinder.bindColumn(call, i, arguments[i], kernel, backend);
      }
    }
    // These may be among the others.
    for (int i = declared; i < arguments.length; i++) {
      if (kernel.spec().parameters().get(i).kind() == Parameter.Kind.ARRAY
          && !kernel.spec().hidden(i).source().isPart()) {
        bindStatic(call, i, arguments[i], kernel, backend);
      }
    }
    call.checkJavaArrays();
  }

  private static void bindDeclared(
      Call call, int i, @Nullable Object argument, CompiledKernel kernel, Backend backend) {
    Parameter parameter = kernel.spec().parameters().get(i);
    Parameter.Kind kind = parameter.kind();
    if (argument == null) {
      String name = kind == Parameter.Kind.GRID ? "grid" : parameter.name();
      throw new NullPointerException(name + " is null" + where(kernel));
    } else if (kind == Parameter.Kind.ARRAY && argument instanceof DeviceArray array) {
      call.setDeviceArray(i, acquire(array, parameter, kernel, backend));
    } else if (kind == Parameter.Kind.GRID && argument instanceof Grid grid) {
      call.setGrid(items(grid, kernel));
    } else if (kind != Parameter.Kind.ARRAY && kind != Parameter.Kind.VALUE) {
      setScalar(call, i, argument, kernel);
    } else if (argument instanceof DeviceValue<?> value) {
      ValueBinder.bind(call, i, value, kernel, backend);
    } else if (kind == Parameter.Kind.ARRAY) {
      requireType(parameter.accepts(argument), parameter, kernel);
      HostArray host = hostArray(parameter, argument, kernel);
      host.requireRectangular();
      call.setJavaArray(i, host);
    }
  }

  static HostArray hostArray(Parameter parameter, Object array, CompiledKernel kernel) {
    return new HostArray(
        parameter.name(), parameter.type(), parameter.dimensions(), array, kernel.name());
  }

  private static void bindStatic(
      Call call, int i, Object argument, CompiledKernel kernel, Backend backend) {
    Parameter parameter = kernel.spec().parameters().get(i);
    HostInput.Hidden source = kernel.spec().hidden(i);
    requireType(parameter.accepts(argument), parameter, kernel);
    if (isGiven(argument, call, kernel)) {
      call.setJavaArray(i, hostArray(parameter, argument, kernel));
    } else {
      Object key =
          source.subject().isEmpty()
              ? List.of(kernel.name(), kernel.spec().signature())
              : source.subject();
      call.setMirror(i, backend.mirrors().acquire(key, parameter.type(), argument));
    }
  }

  /**
   * A static field's array that is an argument too, or a row of one, must see the stores to that.
   */
  private static boolean isGiven(Object array, Call call, CompiledKernel kernel) {
    for (int p = 0; p < kernel.spec().parameters().size(); p++) {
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
    Span first = call.deviceArray(Integer.parseInt(hidden.subject().get(0)));
    return first != null
        && first.length() > 0
        && first.equals(call.deviceArray(Integer.parseInt(hidden.subject().get(1))));
  }

  private static void setScalar(Call call, int position, Object value, CompiledKernel kernel) {
    Parameter parameter = kernel.spec().parameters().get(position);
    requireMatch(parameter.kind() != Parameter.Kind.GRID, kernel);
    if (parameter.type() instanceof ReferenceType type) {
      requireType(type.javaType().isInstance(value), parameter, kernel);
      String path = type.nullPath(value);
      if (path != null) {
        throw new NullPointerException(parameter.name() + path + " is null" + where(kernel));
      }
      call.setObject(position);
      return;
    }
    ElementType type = (ElementType) parameter.type();
    requireMatch(type.isBoxOf(value), kernel);
    long bits = type.bitsOf(value);
    if (parameter.kind() == Parameter.Kind.INDEX && bits < 0) {
      throw new IllegalArgumentException(
          "The extent of " + parameter.name() + " is negative: " + bits + where(kernel));
    }
    call.setValue(position, bits);
  }

  private static long[] items(Grid grid, CompiledKernel kernel) {
    Group group = Objects.requireNonNull(kernel.spec().group());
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
                + where(kernel));
      }
    }
    return items;
  }

  /** Returns the first element of an array, with a reference. */
  static Span acquireResult(
      @Nullable DeviceArray array, ValueType type, CompiledKernel kernel, Backend backend) {
    if (array == null) {
      throw new NullPointerException("result is null" + where(kernel));
    } else if (array.length() == 0) {
      throw new IllegalArgumentException("result is empty" + where(kernel));
    }
    Parameter result =
        new Parameter(Parameter.Kind.ARRAY, type, 1, "result", false, true, false, false);
    return acquire(array, result, kernel, backend).slice(0, 1);
  }

  private static Span acquire(
      DeviceArray array, Parameter parameter, CompiledKernel kernel, Backend backend) {
    Span span = Bridge.get().tryAcquire(array);
    if (span == null) {
      throw new IllegalStateException(parameter.name() + " is closed" + where(kernel));
    }
    Storage storage = span.storage();
    if (storage.arena() != backend.arena()) {
      storage.release();
      throw new IllegalArgumentException(
          parameter.name() + " belongs to another context" + where(kernel));
    }
    if (storage.type() != parameter.type() || parameter.dimensions() > 1) {
      storage.release();
      requireType(false, parameter, kernel);
    }
    return span;
  }

  /** A launcher cannot name the records and enums of a compact source file, and takes any. */
  private static void requireType(boolean matches, Parameter parameter, CompiledKernel kernel) {
    if (!matches && parameter.type() instanceof ReferenceType type) {
      String name = type.javaType().getName() + "[]".repeat(parameter.dimensions());
      String need =
          parameter.written() && type instanceof SealedType
              ? " is written, and must be made as a "
              : " is no ";
      throw new IllegalArgumentException(parameter.name() + need + name + where(kernel));
    }
    requireMatch(matches, kernel);
  }

  private static void requireMatch(boolean matches, CompiledKernel kernel) {
    if (!matches) {
      throw mismatch(kernel);
    }
  }

  static KilnException mismatch(CompiledKernel kernel) {
    return new KilnException(
        "The launcher of "
            + kernel.name()
            + " does not match its descriptor. Recompile its class in a clean build.");
  }

  static String where(CompiledKernel kernel) {
    return " (in " + kernel.name() + ")";
  }
}
