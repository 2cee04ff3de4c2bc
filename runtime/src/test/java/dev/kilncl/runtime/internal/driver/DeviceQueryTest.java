package dev.kilncl.runtime.internal.driver;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;

class DeviceQueryTest {
  @Test
  void anEmbeddedDeviceIsLeftOutWithACure() {
    assertThat(DeviceQuery.unusable("V3D", "OpenCL 3.0 ", "FULL_PROFILE", true)).isNull();
    assertThat(DeviceQuery.unusable("V3D", "OpenCL 3.0 ", "EMBEDDED_PROFILE", true))
        .matches("V3D has only OpenCL's embedded profile.* Install a driver with the full .*");
    assertThat(DeviceQuery.unusable("Old", "OpenCL 1.1 ", "FULL_PROFILE", true))
        .contains("Update its driver");
  }

  @Test
  void aFenceNeedsTheScopeOfTheDevice() {
    long ofGroups = 0b001_0011;
    long all = 0b111_1111;

    assertThat(DeviceQuery.standardFence("OpenCL C 1.2", 0)).isEqualTo(Fence.NONE);
    assertThat(DeviceQuery.standardFence("OpenCL C 1.2", ofGroups)).isEqualTo(Fence.NONE);
    assertThat(DeviceQuery.standardFence("OpenCL C 1.2", all)).isEqualTo(Fence.OPENCL_3);
    assertThat(DeviceQuery.standardFence("OpenCL C 2.0", 0)).isEqualTo(Fence.OPENCL_2);
  }

  @Test
  void onlyTheLeastSizeLimitsTheNumberOfArguments() {
    assertThat(ArgumentLimit.of(1024)).isEqualTo(new ArgumentLimit(128, 1024));
    assertThat(ArgumentLimit.of(4352)).isEqualTo(new ArgumentLimit(Integer.MAX_VALUE, 4352));
  }
}
