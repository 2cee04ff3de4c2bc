package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.driver.ArgumentLimit;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.GroupSupport;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource({
    "AMD Radeon 780M, OpenCLOn12",
    "AMD Radeon 780M (RADV PHOENIX), clvk",
    "zink Vulkan 1.3(AMD Radeon 780M (MESA_RADV)), rusticl",
    "AMD Radeon 780M (radeonsi), rusticl"
  })
  void prefersTheMakersDriverWhateverAnotherSaysOfTheGpu(String name, String platform) {
    Device other = gpu(name, platform, true);
    Device makers = gpu("gfx1103", "AMD Accelerated Parallel Processing", false);
    for (String request : List.of("", "gpu", "opencl", "amd")) {
      assertThat(choose(request, other, makers)).isSameInstanceAs(makers);
      assertThat(choose(request, makers, other)).isSameInstanceAs(makers);
    }
    assertThat(choose(platform, makers, other)).isSameInstanceAs(other);
    assertThat(choose("", cpu, other)).isSameInstanceAs(other);
  }

  @Test
  void mesaIsTheDriverOfAGpuWhoseMakerHasNoneHere() {
    Device radeon = gpu("AMD Radeon RX 7600 (radeonsi)", "rusticl", true);
    Device iris = gpu("Intel(R) Iris(R) Xe Graphics", "Intel(R) OpenCL Graphics", false);
    Device zink = gpu("zink Vulkan 1.3(AMD Radeon RX 7600 (MESA_RADV))", "rusticl", true);
    assertThat(choose("", zink, iris, radeon)).isSameInstanceAs(radeon);
  }

  @Test
  void amongLayersADiscreteGpuWins() {
    Device card = gpu("NVIDIA GeForce RTX 4060", "OpenCLOn12", true);
    assertThat(choose("", gpu("Intel(R) UHD Graphics", "OpenCLOn12", false), card))
        .isSameInstanceAs(card);
  }

  @ParameterizedTest
  @CsvSource({
    "Microsoft Basic Render Driver, OpenCLOn12, GPU",
    "llvmpipe (LLVM 19.1.7), rusticl, GPU",
    "llvmpipe (LLVM 19.1.7), rusticl, CPU",
    "SwiftShader Device (Subzero), clvk, GPU",
    "Oclgrind Simulator, Oclgrind, GPU",
    "Intel(R) FPGA Emulation Device, Intel(R) FPGA Emulation Platform for OpenCL(TM), OTHER"
  })
  void anEmulatedDeviceComesLast(String name, String platform, DeviceInfo.Kind kind) {
    Device emulated = device(name, platform, kind, true);
    assertThat(choose("", emulated, cpu)).isSameInstanceAs(cpu);
    assertThat(choose("gpu", emulated, integrated)).isSameInstanceAs(integrated);
    assertThat(choose("", emulated)).isSameInstanceAs(emulated);
  }

  @Test
  void anOverrideMayNameAPlatform() {
    Device pocl = device("AMD EPYC", "Portable Computing Language", DeviceInfo.Kind.CPU, false);
    Device intel = device("AMD EPYC", "Intel(R) OpenCL", DeviceInfo.Kind.CPU, false);
    assertThat(choose("intel", pocl, intel)).isSameInstanceAs(intel);
    assertThat(choose(intel.toString(), pocl, intel)).isSameInstanceAs(intel);
    assertThat(choose("portable", intel, pocl)).isSameInstanceAs(pocl);
    assertThat(choose("PoCL", intel, pocl)).isSameInstanceAs(pocl);
  }

  @Test
  void aDevicesNameComesBeforeAPlatforms() {
    Device epyc = device("AMD EPYC", DeviceInfo.Kind.CPU, false);
    assertThat(choose("amd", gpu("gfx90a", "AMD Accelerated Parallel Processing", true), epyc))
        .isSameInstanceAs(epyc);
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

  private static Device gpu(String name, String platform, boolean discrete) {
    return device(name, platform, DeviceInfo.Kind.GPU, discrete);
  }

  private static Device device(String name, DeviceInfo.Kind kind, boolean discrete) {
    return device(name, "Test", kind, discrete);
  }

  private static Device device(
      String name, String platform, DeviceInfo.Kind kind, boolean discrete) {
    return new WatchedDriver(
            new DeviceInfo(
                name,
                platform,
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
                GroupSupport.LEAST,
                ArgumentLimit.LEAST))
        .device();
  }
}
