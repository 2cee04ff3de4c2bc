package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.GroupSupport;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeviceSelectionTest {
  private final Device cpu = device("Some Xeon", DeviceInfo.Kind.CPU, false);
  private final Device integrated = device("Iris", DeviceInfo.Kind.GPU, false);
  private final Device discrete = device("NVIDIA H100", DeviceInfo.Kind.GPU, true);

  @Test
  void prefersADiscreteGpuThenAnyGpuThenOtherDevices() {
    assertThat(choose("", cpu, integrated, discrete)).isSameInstanceAs(discrete);
    assertThat(choose("", cpu, integrated)).isSameInstanceAs(integrated);
    assertThat(choose("", cpu)).isSameInstanceAs(cpu);
  }

  @Test
  void anOverrideChoosesByKindOrName() {
    assertThat(choose("CPU", discrete, cpu)).isSameInstanceAs(cpu);
    assertThat(choose("gpu", cpu, integrated)).isSameInstanceAs(integrated);
    assertThat(choose("opencl", cpu, discrete)).isSameInstanceAs(discrete);
    assertThat(choose("xeon", discrete, cpu)).isSameInstanceAs(cpu);
  }

  @Test
  void anOverrideNeverFallsBack() {
    assertThat(assertThrows(KilnException.class, () -> choose("gpu", cpu)))
        .hasMessageThat()
        .contains("Some Xeon");
    assertThat(assertThrows(KilnException.class, () -> choose("opencl")))
        .hasMessageThat()
        .contains("pocl-opencl-icd");
  }

  @Test
  void thePropertyBeatsTheVariable() {
    assertThat(DeviceSelection.request("cpu", "gpu")).isEqualTo("cpu");
    assertThat(DeviceSelection.request(" ", "gpu ")).isEqualTo("gpu");
    assertThat(DeviceSelection.request(null, null)).isEmpty();
  }

  private static Device choose(String request, Device... devices) {
    return DeviceSelection.choose(request, List.of(devices), List.of());
  }

  private static Device device(String name, DeviceInfo.Kind kind, boolean discrete) {
    return new WatchedDriver(
            new DeviceInfo(
                name,
                "Test",
                "1",
                kind,
                discrete,
                1,
                1,
                1,
                1,
                List.of(1, 1, 1),
                true,
                true,
                true,
                GroupSupport.LEAST))
        .device();
  }
}
