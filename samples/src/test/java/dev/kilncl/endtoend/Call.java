package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceValue;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A launch that can be made in a plain loop and through both launcher forms. Each way gets its own
 * copies of the arrays, and an array that is passed twice stays one array.
 */
final class Call {
  /** What a launch returned, and its arguments afterwards. */
  record Outcome(@Nullable Object value, List<Object> arguments) {}

  private final Class<?> owner;
  private final Method kernel;
  private final int[] extents;
  private final List<Object> arguments;
  private final BinaryOperator<Object> fold;

  private Call(
      Class<?> owner,
      Method kernel,
      int[] extents,
      List<Object> arguments,
      BinaryOperator<Object> fold) {
    this.owner = owner;
    this.kernel = kernel;
    this.extents = extents;
    this.arguments = arguments;
    this.fold = fold;
  }

  /** Starts a call of the only static method of this name in the class of {@code test}. */
  static Call of(Object test, String name) {
    return of(test.getClass(), name);
  }

  static Call of(Class<?> owner, String name) {
    List<Method> named =
        Arrays.stream(owner.getDeclaredMethods())
            .filter(m -> m.getName().equals(name) && Modifier.isStatic(m.getModifiers()))
            .toList();
    assertWithMessage("kernels named %s", name).that(named).hasSize(1);
    return new Call(owner, named.get(0), new int[0], List.of(), folding(Reduction.NONE));
  }

  Call over(int... newExtents) {
    return new Call(owner, kernel, newExtents, arguments, fold);
  }

  Call with(Object... newArguments) {
    return new Call(owner, kernel, extents, List.of(newArguments), fold);
  }

  /** Repeats the kernel's reduction, because {@code @Kernel} cannot be read at run time. */
  Call foldedBy(Reduction op) {
    return new Call(owner, kernel, extents, arguments, folding(op));
  }

  /** Repeats the kernel's {@code combine}. */
  Call combinedBy(String name) {
    return new Call(
        owner,
        kernel,
        extents,
        arguments,
        (a, b) -> Objects.requireNonNull(Reflection.call(owner, null, name, a, b)));
  }

  private static BinaryOperator<Object> folding(Reduction op) {
    return (a, b) -> Folds.fold(op, a, b);
  }

  /** Both launcher forms give the loop's value and arrays, bit for bit. Any NaN equals any NaN. */
  void assertMatchesJava(Backend backend) {
    Outcome expected = inLoop();
    Refusals.allow(() -> assertSame("Java arrays", onJavaArrays(backend), expected));
    if (hasDeviceForm()) {
      Refusals.allow(() -> assertSame("device arrays", onDeviceArrays(backend), expected));
    }
  }

  /**
   * Both launcher forms throw what the loop throws, from the same line. The launch should hold only
   * one bad value, since a device may meet them in any order.
   */
  void assertFaultsLikeJava(Backend backend) {
    Throwable expected = original(assertThrows(Throwable.class, this::inLoop));
    assertThat(expected.getClass())
        .isAnyOf(ArrayIndexOutOfBoundsException.class, ArithmeticException.class);
    Refusals.allow(() -> assertLaunchesThrow(backend, expected));
  }

  /** As {@link #assertFaultsLikeJava}, for what a kernel throws itself. */
  void assertThrowsLikeJava(Backend backend, Class<? extends Throwable> type) {
    Throwable expected = assertThrows(type, this::inLoop);
    assertThat(expected.getClass()).isEqualTo(type);
    Refusals.allow(() -> assertLaunchesThrow(backend, expected));
  }

  /** A parallel stream wraps what another thread has thrown in an exception of the same class. */
  private static Throwable original(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return cause != null && cause.getClass() == thrown.getClass() ? original(cause) : thrown;
  }

  private void assertLaunchesThrow(Backend backend, Throwable expected) {
    List<Object> copies = copyArguments();
    assertSameFault(assertThrows(Throwable.class, () -> launch(backend, copies)), expected);
    if (backend == Backend.OPENCL) {
      assertSame("a fault", new Outcome(null, copies), new Outcome(null, arguments));
    }
    if (hasDeviceForm()) {
      assertSameFault(assertThrows(Throwable.class, () -> onDeviceArrays(backend)), expected);
    }
  }

  private boolean hasDeviceForm() {
    return Arrays.stream(kernel.getParameterTypes())
            .noneMatch(type -> type.isArray() && Structures.innermost(type).isInterface())
        && arguments.stream()
            .noneMatch(
                value ->
                    value instanceof Object[][] rows && Arrays.deepToString(rows).contains("null"));
  }

  Outcome inLoop() {
    List<Object> copies = copyArguments();
    Object[] all = Stream.concat(Arrays.stream(extents).boxed(), copies.stream()).toArray();
    Object value = null;
    for (int combination = 0; combination < combinations(); combination++) {
      int rest = combination;
      for (int axis = extents.length - 1; axis >= 0; axis--) {
        all[axis] = rest % extents[axis];
        rest /= extents[axis];
      }
      Object next = Reflection.invoke(kernel, null, all);
      value = value == null ? next : fold.apply(value, Objects.requireNonNull(next));
    }
    return new Outcome(value, copies);
  }

  Outcome onJavaArrays(Backend backend) {
    List<Object> copies = copyArguments();
    return new Outcome(launch(backend, copies), copies);
  }

  Outcome onDeviceArrays(Backend backend) {
    DeviceContext context = backend.context();
    List<Object> uploaded =
        mapArrays(
            array ->
                Structures.isNested(array.getClass())
                    ? context.uploadValue(array)
                    : Reflection.call(DeviceContext.class, context, "upload", array));
    try {
      Object value = launch(backend, uploaded);
      context.finish();
      return new Outcome(value, uploaded.stream().map(Call::download).toList());
    } finally {
      for (Object argument : uploaded) {
        if (argument instanceof DeviceArray array) {
          array.close();
        } else if (argument instanceof DeviceValue<?> value) {
          value.close();
        }
      }
    }
  }

  private @Nullable Object launch(Backend backend, List<Object> values) {
    Class<?> type;
    try {
      type = Class.forName(owner.getName().replace('$', '_') + "Launcher");
    } catch (ClassNotFoundException e) {
      throw new AssertionError(owner + " has no launcher", e);
    }
    Object launcher = Reflection.call(type, null, "on", backend.context());
    Object[] all = Stream.concat(Arrays.stream(extents).boxed(), values.stream()).toArray();
    return Reflection.call(type, launcher, kernel.getName(), all);
  }

  private void assertSame(String after, Outcome actual, Outcome expected) {
    String launch = kernel.getName() + " over " + Arrays.toString(extents) + " after " + after;
    // Boxed floating values are equal when their bits are, except that NaNs are all equal.
    assertWithMessage("value of %s", launch).that(actual.value()).isEqualTo(expected.value());
    for (int position = 0; position < arguments.size(); position++) {
      Object got = Structures.asArrays(actual.arguments().get(position));
      Object wanted = Structures.asArrays(expected.arguments().get(position));
      if (Objects.deepEquals(got, wanted)) {
        continue;
      }
      int length = Array.getLength(wanted);
      assertWithMessage("length after %s", launch).that(Array.getLength(got)).isEqualTo(length);
      for (int i = 0; i < length; i++) {
        assertWithMessage("argument %s, %s, of %s", position, describe(i, length), launch)
            .that(Array.get(got, i))
            .isEqualTo(Array.get(wanted, i));
      }
    }
  }

  /** Many kernels store a run of results for each combination of indices. */
  private String describe(int element, int length) {
    int run = combinations() == 0 ? 0 : length / combinations();
    return run > 1 && run * combinations() == length
        ? "result " + element % run + " of combination " + element / run
        : "element " + element;
  }

  private static void assertSameFault(Throwable actual, Throwable expected) {
    if (actual.getClass() != expected.getClass()) {
      throw new AssertionError("Java throws " + expected + ", but the launch " + actual, actual);
    }
    if (expected instanceof ArrayIndexOutOfBoundsException
        || expected instanceof ArithmeticException) {
      // These messages go on to name the work-item.
      assertThat(actual).hasMessageThat().contains(expected.getMessage());
    } else {
      assertThat(actual).hasMessageThat().isEqualTo(expected.getMessage());
    }
    assertThat(place(actual)).isEqualTo(place(expected));
  }

  /** A device has no frames inside the JDK's methods, or the intrinsics. */
  private static String place(Throwable fault) {
    StackTraceElement top =
        Arrays.stream(fault.getStackTrace())
            .filter(frame -> !frame.getClassName().matches("(java|jdk|dev\\.kilncl\\.kernel)\\..*"))
            .findFirst()
            .orElseThrow();
    // A device's frames lack the number of a lambda.
    String method = top.getMethodName().replaceFirst("\\$\\d+$", "");
    return "%s.%s(%s:%d)"
        .formatted(top.getClassName(), method, top.getFileName(), top.getLineNumber());
  }

  private int combinations() {
    return Arrays.stream(extents).reduce(1, Math::multiplyExact);
  }

  private List<Object> copyArguments() {
    return mapArrays(Structures::copy);
  }

  private List<Object> mapArrays(Function<Object, @Nullable Object> mapping) {
    var mapped = new IdentityHashMap<Object, Object>();
    return arguments.stream()
        .map(
            value ->
                Structures.holdsArrays(value.getClass())
                    ? mapped.computeIfAbsent(value, mapping)
                    : value)
        .toList();
  }

  private static Object download(Object value) {
    return value instanceof DeviceArray || value instanceof DeviceValue
        ? Objects.requireNonNull(Reflection.call(value.getClass(), value, "download"))
        : value;
  }
}
