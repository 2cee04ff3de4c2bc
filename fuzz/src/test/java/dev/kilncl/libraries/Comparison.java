package dev.kilncl.libraries;

import dev.kilncl.runtime.DeviceContext;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one probe on a device and on the JVM, with ordinary and with extreme inputs. */
final class Comparison {
  private static final int LAUNCHES = 24;
  private static final double TOLERANCE = 1e-4;
  private static final double[] EXTREME_REALS = {
    0,
    -0.0,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MAX_VALUE,
    Double.MIN_VALUE,
    -Float.MAX_VALUE,
    1e-30,
    1e18,
    1,
    -1
  };
  private static final long[] EXTREME_INTEGERS = {
    0, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 30
  };

  /** The functions that a device computes within an error bound. */
  private static final Pattern INEXACT =
      Pattern.compile(
          "(?<![a-zA-Z0-9])(a?(sin|cos|tan)h?|atan2|exp|expm1|log|log10|log1p|pow|cbrt|hypot)\\((?!.*\\) \\{)");

  private final Method kernel;
  private final Object launcher;
  private final Method launch;
  private final boolean isExact;
  private final boolean takesExtremes;

  /** Takes the probe's class and its OpenCL C. */
  Comparison(Class<?> probe, String source, DeviceContext context, boolean takesExtremes)
      throws ReflectiveOperationException {
    kernel =
        Stream.of(probe.getMethods())
            .filter(method -> method.getName().equals("run"))
            .findFirst()
            .orElseThrow();
    Class<?> type = probe.getClassLoader().loadClass(probe.getName() + "Launcher");
    launcher = type.getMethod("on", DeviceContext.class).invoke(null, context);
    launch = type.getMethod("run", kernel.getParameterTypes());
    isExact = !INEXACT.matcher(source).find();
    this.takesExtremes = takesExtremes && isExact;
  }

  /** Describes the first launch that differs, or returns null. */
  @Nullable String difference() throws IllegalAccessException {
    for (int seed = 0; seed < LAUNCHES; seed++) {
      Object[] expected = arguments(seed);
      Object[] actual = arguments(seed);
      Throwable wanted = call(kernel, null, expected);
      Throwable thrown = call(launch, launcher, actual);
      // A device has less memory, and says so.
      boolean isTooLarge = isExtreme(seed) && thrown instanceof OutOfMemoryError;
      if (!isTooLarge
          && !(wanted == null
              ? thrown == null && areClose(expected, actual)
              : isAlike(wanted, thrown))) {
        return "with %s%nthe JVM gives %s%nand the device %s"
            .formatted(
                show(arguments(seed)),
                wanted == null ? show(expected) : wanted,
                thrown == null ? show(actual) : thrown);
      }
    }
    return null;
  }

  private static String show(Object[] arguments) {
    return Arrays.deepToString(arguments).replaceAll("(, 0(\\.0)?)+]", "]");
  }

  private static @Nullable Throwable call(
      Method method, @Nullable Object receiver, Object[] arguments) throws IllegalAccessException {
    try {
      method.invoke(receiver, arguments);
      return null;
    } catch (InvocationTargetException e) {
      return e.getCause();
    }
  }

  /** A device's message may go on to name the work-item, and the JVM's to name a variable. */
  private boolean isAlike(Throwable wanted, @Nullable Throwable thrown) {
    return thrown != null
        && thrown.getClass() == wanted.getClass()
        && (!isExact
            || wanted instanceof NullPointerException
            || wanted.getMessage() == null
            || String.valueOf(thrown.getMessage()).startsWith(wanted.getMessage()));
  }

  private boolean areClose(Object expected, Object actual) {
    if (expected.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(expected); i++) {
        if (!areClose(Array.get(expected, i), Array.get(actual, i))) {
          return false;
        }
      }
      return true;
    } else if (isExact || !(expected instanceof Double || expected instanceof Float)) {
      return Objects.equals(expected, actual);
    }
    double value = ((Number) expected).doubleValue();
    return expected.equals(actual)
        || Math.abs(value - ((Number) actual).doubleValue())
            <= TOLERANCE * Math.max(1, Math.abs(value));
  }

  private boolean isExtreme(int seed) {
    return takesExtremes && seed >= LAUNCHES / 2;
  }

  private Object[] arguments(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Class<?>[] types = kernel.getParameterTypes();
    Object[] arguments = new Object[types.length];
    arguments[0] = 1;
    int length = random.nextInt(isExtreme(seed) ? 0 : 1, 18);
    for (int p = 1; p < types.length - 2; p++) {
      arguments[p] =
          value(types[p], random, isExtreme(seed), seed % 4 == 3 ? random.nextInt(20) : length);
    }
    arguments[types.length - 2] = new long[Probe.RESULTS];
    arguments[types.length - 1] = new double[Probe.RESULTS];
    return arguments;
  }

  private static Object value(
      Class<?> type, SplittableRandom random, boolean mayBeExtreme, int length) {
    if (type.isArray()) {
      Class<?> element = type.getComponentType();
      Object array = Array.newInstance(element, element.isArray() ? Math.min(length, 3) : length);
      for (int i = 0; i < Array.getLength(array); i++) {
        Array.set(array, i, value(element, random, mayBeExtreme && random.nextInt(3) == 0, length));
      }
      return array;
    }
    boolean isExtreme = mayBeExtreme && random.nextInt(3) > 0;
    double real =
        isExtreme
            ? EXTREME_REALS[random.nextInt(EXTREME_REALS.length)]
            : random.nextBoolean() ? random.nextDouble() : random.nextDouble(-3, 9);
    long whole =
        isExtreme
            ? EXTREME_INTEGERS[random.nextInt(EXTREME_INTEGERS.length)]
            : random.nextInt(-1, random.nextBoolean() ? 5 : 40);
    return switch (type.getName()) {
      case "boolean" -> (Object) (whole % 2 == 0);
      case "byte" -> (Object) (byte) (whole * 37);
      case "short" -> (Object) (short) whole;
      case "char" -> (Object) (char) (whole * 3);
      case "int" -> (Object) (int) whole;
      case "long" -> (Object) whole;
      case "float" -> (Object) (float) real;
      default -> (Object) real;
    };
  }
}
