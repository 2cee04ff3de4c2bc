package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.MoreCollectors;
import dev.kilncl.runtime.ChildProcess.Output;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.MissingDrivers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
  private final ByteArrayOutputStream report = new ByteArrayOutputStream();
  private final Doctor doctor = new Doctor(new PrintStream(report, true, StandardCharsets.UTF_8));

  @TempDir private Path folder;

  @Test
  void theCommandTestsEveryDeviceAndSaysWhichIsChosen() throws Exception {
    Device device = TestDevices.openCl();
    Output output =
        new ChildJvm(folder, Doctor.class).environment("KILN_DEVICE", device.name()).run();

    assertThat(output.out())
        .containsAtLeast(
            "Platform: " + device.info().platform(),
            "  Device: " + device.name(),
            "    compute units     " + device.computeUnits(),
            "    self-test         passed",
            "  Device: JVM",
            "    self-test         passed",
            "Kiln chooses "
                + device
                + ", because kiln.device or KILN_DEVICE asks for \""
                + device.name()
                + "\".")
        .inOrder();
    assertThat(output.err()).isEmpty();
  }

  @Test
  void withoutADriverItGivesTheCureAndFails() throws Exception {
    Path vendors = Files.createDirectory(folder.resolve("vendors"));
    Output output =
        new ChildJvm(folder, Doctor.class)
            .environment("KILN_DEVICE", "")
            .environment("OCL_ICD_VENDORS", vendors.toString())
            .environment("OCL_ICD_FILENAMES", "")
            .run(1);

    assertThat(String.join("\n", output.out()))
        .containsMatch("(?s)falls back to the JVM.*What to do:.*apt install pocl-opencl-icd");
  }

  @Test
  void anUnknownArgumentGetsTheUsage() throws Exception {
    assertThat(new ChildJvm(folder, Doctor.class, "--fix").run(2).err()).contains("Usage:");
  }

  @Test
  void aRequestThatNothingMatchesFails() throws Exception {
    assertThat(doctor.examine(List.of(), List.of(), "tpu")).isFalse();
    assertThat(text()).contains("none matches \"tpu\"");
    assertThat(doctor.examine(List.of(), List.of(), "JVM")).isTrue();
  }

  @Test
  void aFailingDeviceIsReportedWithItsStep() throws Exception {
    WatchedDriver driver = new WatchedDriver(TestDevices.asDiscreteGpu(true));
    driver.refuseAfter("launch", 0);

    assertThat(doctor.examine(List.of(driver.device()), List.of(), "")).isFalse();
    assertThat(text()).contains("FAILED while computing with floats: ");
    assertThat(text()).contains("because it is the first discrete GPU.");
    assertThat(text()).contains("failed the self-test");
    driver.assertBalanced();
  }

  @Test
  void aGpuWithoutItsDriverIsFound() throws IOException {
    addPciDevice("0x030200", "0x10de");
    addPciDevice("0x060000", "0x8086");
    addPciDevice("0x030000", "0x1234");
    DeviceInfo nvidia = TestDevices.gpu("NVIDIA CUDA", 1, true);

    assertThat(missing(Map.of())).contains("a GPU by NVIDIA");
    assertThat(missing(Map.of("CUDA_VISIBLE_DEVICES", "")))
        .contains("CUDA_VISIBLE_DEVICES=\"\" may hide it");
    assertThat(MissingDrivers.find(folder, List.of(nvidia), Map.of())).isEmpty();
    assertThat(MissingDrivers.find(folder.resolve("none"), List.of(), Map.of())).isEmpty();
  }

  @Test
  void mesaIsOfferedWithItsSwitch() throws IOException {
    addPciDevice("0x030000", "0x1002");
    DeviceInfo radeon =
        TestDevices.describe("Radeon RX 580", "rusticl", DeviceInfo.Kind.GPU, true, 1, true);

    assertThat(missing(Map.of())).contains("RUSTICL_ENABLE=radeonsi");
    assertThat(MissingDrivers.find(folder, List.of(radeon), Map.of())).isEmpty();
  }

  private String missing(Map<String, String> environment) {
    return MissingDrivers.find(folder, List.of(), environment).stream()
        .collect(MoreCollectors.onlyElement());
  }

  private void addPciDevice(String kind, String vendor) throws IOException {
    Path device = Files.createDirectory(folder.resolve(vendor));
    Files.writeString(device.resolve("class"), kind + "\n");
    Files.writeString(device.resolve("vendor"), vendor + "\n");
  }

  private String text() {
    return report.toString(StandardCharsets.UTF_8);
  }
}
