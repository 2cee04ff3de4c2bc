package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.element.RecordType;
import java.io.File;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** What the tests of discovery, set-up faults and native libraries run. */
final class SetupScenarios {
  private SetupScenarios() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "fall-back" -> System.out.println(Device.all() + " " + Device.best().name());
      case "raw-record" -> {
        try {
          System.out.println(RecordType.of(Positive.class).uncheckedZero());
        } catch (KilnException e) {
          System.out.println(e.getMessage());
        }
      }
      case "find" -> {
        System.out.println(Children.openCl().isOpenCl());
        System.out.println(System.getProperty("uniqueLibraryNames"));
      }
      case "find-and-wait" -> {
        System.out.println(Children.openCl().isOpenCl());
        Children.awaitParent();
      }
      case "jocl-first" -> {
        Children.startDriversWithJocl();
        System.out.println(Children.compute());
      }
      case "two-loaders" -> twoLoaders();
      case "initializer" -> System.out.println(Initializer.DEVICE.isOpenCl());
      case "hook" -> Children.atExit(() -> System.out.println(Children.openCl().isOpenCl()));
      case "interrupt" -> interrupt();
      case "slow-build" -> buildSlowly();
      case "abandon" -> {
        findOnADaemon();
        Children.awaitParent();
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void interrupt() throws InterruptedException {
    Thread finder = findOnADaemon();
    Children.awaitParent();
    finder.interrupt();
    finder.join();
    List<Device> devices = Device.all();
    Thread.currentThread().interrupt();
    System.out.println("found: " + !devices.isEmpty() + ", same: " + (Device.all() == devices));
  }

  /** The build goes on when the parent says so. */
  private static void buildSlowly() {
    Driver real = TestDevices.driver();
    InvocationHandler slow =
        (proxy, method, arguments) -> {
          if (method.getName().equals("build")) {
            Children.awaitParent();
          }
          return method.invoke(real, arguments);
        };
    Object driver =
        Proxy.newProxyInstance(Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, slow);
    try (DeviceContext context = DeviceContext.open(new Device((Driver) driver))) {
      System.out.println(new FixtureLauncher(context).series(4));
    }
  }

  private static Thread findOnADaemon() {
    Thread finder =
        new Thread(
            () -> {
              try {
                System.out.println(Device.all());
              } catch (KilnInterruptedException e) {
                System.out.println("interrupted: " + Thread.currentThread().isInterrupted());
              }
            },
            "finder");
    finder.setDaemon(true);
    finder.start();
    return finder;
  }

  private static void twoLoaders() throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      path.add(new File(entry).toURI().toURL());
    }
    List<FutureTask<?>> copies = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      ClassLoader loader =
          new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
      Object copy = loader.loadClass(Copy.class.getName()).getConstructor().newInstance();
      copies.add(new FutureTask<>((Callable<?>) copy));
    }
    copies.forEach(copy -> new Thread(copy).start());
    for (FutureTask<?> copy : copies) {
      System.out.println(copy.get());
    }
    System.out.println(SignalScenarios.traps());
    System.out.println(System.getProperty("uniqueLibraryNames"));
  }

  /** The entry to one class loader's copy of Kiln, JOCL and JNA. */
  public static final class Copy implements Callable<Long> {
    @Override
    public Long call() {
      return Children.compute();
    }
  }

  /** A local array of these starts as zeros, on the JVM device too. */
  record Positive(int n) {
    Positive {
      if (n <= 0) {
        throw new IllegalArgumentException();
      }
    }
  }

  private static final class Initializer {
    static final Device DEVICE = Children.openCl();
  }
}
