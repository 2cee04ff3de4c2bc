package dev.kilncl.benchmarks.classics;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.runtime.Grid;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs a computation through a launcher, on device arrays. */
final class InKiln implements Runnable {
  private record Call(Method method, List<Object> arguments) {}

  private final Object launcher;
  private final KilnArrays on;
  private final List<Call> calls;

  InKiln(Computation computation, Object launcher, KilnArrays on) {
    this.launcher = launcher;
    this.on = on;
    calls = computation.launches.stream().map(this::call).toList();
  }

  private Call call(Computation.Launch launch) {
    List<Integer> extents = launch.extents();
    List<Object> arguments = new ArrayList<>();
    if (launch.group().isEmpty()) {
      arguments.addAll(extents);
    } else {
      arguments.add(Grid.items(extents.get(0), extents.size() > 1 ? extents.get(1) : 1));
    }
    for (Object each : launch.arguments()) {
      arguments.add(
          each instanceof float[] a ? on.of(a) : each instanceof int[] a ? on.of(a) : each);
    }
    Method method =
        Stream.of(launcher.getClass().getDeclaredMethods())
            .filter(each -> each.getName().equals(launch.kernel()))
            .filter(each -> Stream.of(each.getParameterTypes()).noneMatch(Class::isArray))
            .findFirst()
            .orElseThrow();
    return new Call(method, arguments);
  }

  @Override
  public void run() {
    try {
      for (Call call : calls) {
        call.method().invoke(launcher, call.arguments().toArray());
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    on.context.finish();
  }
}
