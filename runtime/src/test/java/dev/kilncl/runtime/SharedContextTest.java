package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link DeviceContext#shared}. Each test's OpenCL device is a new one, with no context yet. */
@Timeout(300)
class SharedContextTest {
  @Test
  void tasksOnManyThreadsShareOneContextAndOneBuild() throws Exception {
    WatchedDriver driver = new WatchedDriver();
    Device device = driver.device();
    TestDevices.inParallel(
        4,
        thread -> {
          for (int task = 0; task < 10; task++) {
            runTask(device);
          }
        });
    assertThat(driver.calls("createContext")).isEqualTo(1);
    assertThat(driver.calls("build")).isEqualTo(1);
    try (DeviceContext context = DeviceContext.shared(device)) {
      assertThat(context.stats().deviceBytes()).isEqualTo(0);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void closingEndsTheHandleAndLeavesTheContext(Device device) {
    DeviceContext first = DeviceContext.shared(device);
    try (DeviceInts kept = first.upload(new int[] {4, 5})) {
      first.close();
      first.close();
      assertThrows(IllegalStateException.class, () -> first.ints(1));
      try (DeviceContext second = DeviceContext.shared(device);
          DeviceContext own = DeviceContext.open(device)) {
        assertThat(new FixtureLauncher(second).sum(2, kept)).isEqualTo(9);
        assertThat(own.owns(kept)).isFalse();
      }
    }
  }

  @Test
  void withoutADeviceItIsTheBest() {
    try (DeviceContext best = DeviceContext.shared();
        DeviceContext named = DeviceContext.shared(Device.best());
        DeviceInts array = best.ints(1)) {
      assertThat(named.owns(array)).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void closingThrowsAnUnseenFaultToItsOwnTaskAlone(Device device) {
    DeviceContext faulty = DeviceContext.shared(device);
    divideByZero(faulty);
    CompletableFuture.runAsync(() -> runTask(device)).join();
    assertThrows(ArithmeticException.class, faulty::close);
    runTask(device);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aCancelledTasksFaultDoesNotReachTheNextTaskOfItsThread(Device device) {
    DeviceContext cancelled = DeviceContext.shared(device);
    // So that no compiler holds up the work below.
    divideByZero(cancelled);
    assertThrows(ArithmeticException.class, cancelled::finish);
    try (DeviceContext other = cancelled.retain();
        DeviceInts kept = cancelled.ints(1)) {
      try (Holding holding = new Holding(other, null)) {
        new FixtureLauncher(cancelled).divide(1, kept, kept);
        Thread.currentThread().interrupt();
        cancelled.close();
        assertThat(Thread.interrupted()).isTrue();
        holding.release();
      }
      CompletableFuture.runAsync(other::finish).join();
      try (DeviceContext next = DeviceContext.shared(device)) {
        assertThat(next.owns(kept)).isTrue();
        next.finish();
      }
      assertThrows(ArithmeticException.class, kept::download);
    }
  }

  @Test
  void aContextWithAbandonedWorkIsReplacedAndFreedWhenThatEnds() {
    WatchedDriver driver = new WatchedDriver();
    Device device = driver.device();
    DeviceContext stuck = DeviceContext.shared(device);
    DeviceContext bystander = DeviceContext.shared(device);
    try (Holding holding = new Holding(stuck, null)) {
      CompletableFuture<Void> closing = CompletableFuture.runAsync(bystander::close);
      assertThrows(KilnTimeoutException.class, () -> stuck.finish(Duration.ofMillis(20)));
      closing.join();
      try (DeviceContext next = DeviceContext.shared(device)) {
        assertThat(next.owns(holding.held)).isFalse();
        assertThat(stuck.owns(holding.held)).isTrue();
      }
    }
    stuck.close();
    Eventually.assertEquals("the old context's handles", 0L, () -> stuck.stats().liveHandles());
    runTask(device);
    assertThat(driver.calls("createContext")).isEqualTo(2);
  }

  @Test
  void aFailedContextIsReplacedAndFreed() {
    WatchedDriver driver = new WatchedDriver();
    Device device = driver.device();
    DeviceContext failed = DeviceContext.shared(device);
    driver.loseNextCommand();
    assertThrows(KilnException.class, () -> new FixtureLauncher(failed).series(10));
    runTask(device);
    assertThrows(KilnException.class, failed::close);
    Eventually.assertEquals("the old context's handles", 0L, () -> failed.stats().liveHandles());
    runTask(device);
    assertThat(driver.calls("createContext")).isEqualTo(2);
  }

  @Test
  void aContextThatCouldNotBeOpenedIsTriedAgain() {
    WatchedDriver driver = new WatchedDriver();
    Device device = driver.device();
    driver.failAfter(0);
    assertThrows(KilnException.class, () -> DeviceContext.shared(device));
    runTask(device);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void theContextKeepsNoClassLoaderOfAJob(Device device) throws ReflectiveOperationException {
    WeakReference<ClassLoader> loader = runJob(device);
    Eventually.assertCollectedTo("whether the loader is gone", true, () -> loader.get() == null);
    runTask(device);
  }

  private static void runTask(Device device) {
    try (DeviceContext context = DeviceContext.shared(device);
        DeviceInts values = context.upload(new int[] {1, 2, 3})) {
      FixtureLauncher launcher = new FixtureLauncher(context);
      launcher.increment(3, values, values);
      assertThat(launcher.sum(3, values)).isEqualTo(9);
    }
  }

  private static void divideByZero(DeviceContext context) {
    try (DeviceInts zero = context.ints(1)) {
      new FixtureLauncher(context).divide(1, zero, zero);
    }
  }

  /** Reduces records whose class, like the launcher's, is of a loader of its own. */
  private static WeakReference<ClassLoader> runJob(Device device)
      throws ReflectiveOperationException {
    ClassLoader loader = new JobLoader();
    Class<?> launcher = loader.loadClass(ValuesLauncher.class.getName());
    Class<? extends Record> point =
        loader.loadClass(Values.Point.class.getName()).asSubclass(Record.class);
    Constructor<?> on = launcher.getDeclaredConstructor(DeviceContext.class);
    Method total = launcher.getDeclaredMethod("total", int.class, Object.class);
    on.setAccessible(true);
    total.setAccessible(true);
    try (DeviceContext context = DeviceContext.shared(device);
        DeviceArray points = context.records(point, 3)) {
      assertThat(total.invoke(on.newInstance(context), 3, points)).isInstanceOf(point);
    }
    return new WeakReference<>(loader);
  }

  private static final class JobLoader extends ClassLoader {
    JobLoader() {
      super(Values.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.startsWith(Values.class.getName())) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try (InputStream stream = getResourceAsStream(name.replace('.', '/') + ".class")) {
        byte[] bytes = stream.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
