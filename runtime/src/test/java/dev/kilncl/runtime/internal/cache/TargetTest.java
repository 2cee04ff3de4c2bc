package dev.kilncl.runtime.internal.cache;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.internal.driver.ArgumentLimit;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.GroupSupport;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TargetTest {
  private static final DeviceInfo DEVICE = device("name", "platform", "1");
  private static final String CPU = "model\t: 85\ncpu MHz\t: 2600\nflags\t: avx2 avx512f\n\n";

  private final String usual = Target.describe(DEVICE, "LLVM 15", Map.of(), CPU);

  @Test
  void differsInAllThatChangesABinary() {
    assertThat(
            List.of(
                usual,
                Target.describe(device("other", "platform", "1"), "LLVM 15", Map.of(), CPU),
                Target.describe(device("name", "other", "1"), "LLVM 15", Map.of(), CPU),
                Target.describe(device("name", "platform", "2"), "LLVM 15", Map.of(), CPU),
                Target.describe(DEVICE, "LLVM 16", Map.of(), CPU),
                Target.describe(DEVICE, "LLVM 15", Map.of("CL_CONFIG_USE_VECTORIZER", "0"), CPU),
                Target.describe(DEVICE, "LLVM 15", Map.of(), CPU.replace(" avx512f", ""))))
        .containsNoDuplicates();
  }

  @Test
  void ignoresWhatChangesFromRunToRun() {
    Map<String, String> variables = Map.of("PWD", "/");
    String later = CPU.replace("2600", "800") + "model\t: 8";
    assertThat(Target.describe(DEVICE, "LLVM 15", variables, later)).isEqualTo(usual);
  }

  private static DeviceInfo device(String name, String platform, String version) {
    return new DeviceInfo(
        name,
        platform,
        version,
        DeviceInfo.Kind.CPU,
        false,
        1,
        1,
        1,
        1,
        List.of(),
        true,
        true,
        true,
        GroupSupport.LEAST,
        ArgumentLimit.LEAST);
  }
}
