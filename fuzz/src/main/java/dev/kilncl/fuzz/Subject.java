package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Parameter;
import dev.kilncl.fuzz.generate.Parameter.Role;
import dev.kilncl.fuzz.generate.RandomKernel;
import dev.kilncl.runtime.DeviceValue;
import dev.kilncl.runtime.Grid;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A compiled kernel: its Java method, its launcher's methods and its part of the descriptor. */
final class Subject {
  final RandomKernel kernel;
  final Method method;
  final Versions versions;
  final int indexCount;
  final RandomArrays arrays = new RandomArrays();

  private final Class<?>[] types;
  private final Object launcher;
  private final Method javaForm;
  private final @Nullable Method deviceForm;

  Subject(RandomKernel kernel, Class<?> holder, Object launcher, String descriptor) {
    this.kernel = kernel;
    this.launcher = launcher;
    method = Reflection.methods(holder, kernel.method()).get(0);
    types = method.getParameterTypes();
    if (kernel.group() != null) {
      types[0] = Grid.class;
    }
    versions = new Versions(descriptor, kernel.method());
    indexCount = (int) kernel.parameters().stream().filter(p -> p.role() == Role.INDEX).count();
    Map<Boolean, List<Method>> forms =
        Reflection.methods(launcher.getClass(), kernel.method()).stream()
            .filter(m -> !List.of(m.getParameterTypes()).contains(DeviceValue.class))
            .collect(Collectors.partitioningBy(m -> Arrays.equals(m.getParameterTypes(), types)));
    javaForm = Objects.requireNonNull(forms.get(true)).get(0);
    deviceForm = Objects.requireNonNull(forms.get(false)).stream().findFirst().orElse(null);
  }

  int parameterCount() {
    return types.length;
  }

  Class<?> type(int parameter) {
    return types[parameter];
  }

  Parameter parameter(int parameter) {
    return kernel.parameters().get(parameter);
  }

  boolean takesDeviceArrays() {
    return deviceForm != null;
  }

  /** Nested arrays and those of enums stay Java arrays. */
  boolean takesDeviceArray(int parameter) {
    return deviceForm != null && deviceForm.getParameterTypes()[parameter] != types[parameter];
  }

  Outcome launch(Object[] arguments, boolean onDeviceArrays) {
    Method form = onDeviceArrays ? Objects.requireNonNull(deviceForm) : javaForm;
    return Reflection.attempt(form, launcher, arguments);
  }
}
