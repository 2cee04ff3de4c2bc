package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.GroupRefusal;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On NVIDIA's driver, kernels whose rows share loads try groups larger than it reports. */
class TallGroupTest {
  private static final int SIDE = 2048;

  @ParameterizedTest
  @CsvSource({"1024, '[1024, 1024]'", "256, '[1024, 256, 256]'"})
  void aRefusedShapeIsNotTriedAgain(int allowed, String expected) {
    List<DeviceInfo> treatments = TestDevices.treatments();
    Driver real = TestDevices.driver();
    List<Long> tried = new ArrayList<>();
    InvocationHandler nvidia =
        (proxy, method, arguments) -> {
          if (method.getName().equals("launch")) {
            long size = Arrays.stream((long[]) arguments[3]).reduce(1, Math::multiplyExact);
            tried.add(size);
            if (size > allowed) {
              throw new GroupRefusal("too many registers");
            }
          }
          return switch (method.getName()) {
            case "info" -> treatments.get(treatments.size() - 1);
            case "groupLimit" -> 256;
            default -> method.invoke(real, arguments);
          };
        };
    Object driver =
        Proxy.newProxyInstance(
            Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, nvidia);
    int[] wanted = place(Device.jvm(), 1);
    assertThat(place(new Device((Driver) driver), 2)).isEqualTo(wanted);
    assertThat(tried.toString()).isEqualTo(expected);
  }

  private static int[] place(Device device, int times) {
    int[] out = new int[SIDE * SIDE];
    try (DeviceContext context = DeviceContext.open(device)) {
      for (int i = 0; i < times; i++) {
        new FixtureLauncher(context).place(SIDE, SIDE, new int[SIDE], out);
      }
    }
    return out;
  }
}
