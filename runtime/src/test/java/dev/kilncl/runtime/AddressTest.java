package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.TestDevices.message;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.kilncl.runtime.Addresses.Entry;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Location;
import dev.kilncl.runtime.internal.driver.Nvml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link Device#forAddress}: on this machine, and on described ones with several GPUs. */
class AddressTest {
  private static final long AMD = 0x1002;
  private static final long INTEL = 0x8086;
  private static final String POCL = "Portable Computing Language";

  private final Entry cpu = entry(POCL, DeviceInfo.Kind.CPU, false, INTEL, null);
  private final Entry integrated = entry("Intel", DeviceInfo.Kind.GPU, false, INTEL, 0x00);
  private final Entry low = card("NVIDIA CUDA", Location.NVIDIA, 0x3b);
  private final Entry high = card("NVIDIA CUDA", Location.NVIDIA, 0xaf);

  @Test
  void eachInstalledDeviceIsAtItsPosition() {
    List<Device> all = Device.all();
    assertThat(all).isNotEmpty();
    for (int i = 0; i < all.size(); i++) {
      assertThat(Device.forAddress("opencl:" + i)).isSameInstanceAs(all.get(i));
    }
    assertThat(message(KilnException.class, () -> Device.forAddress("opencl:" + all.size())))
        .contains("opencl:0 is " + all.get(0));
  }

  @Test
  void anIndexFindsAnInstalledGpuOrIsRefused() throws IOException {
    if (Device.all().stream().anyMatch(device -> device.info().isNvidia())) {
      assertAsNvidiaSmiSays();
    } else if (Device.all().stream().anyMatch(Device::isGpu)) {
      assertThat(Device.forAddress("0").isGpu()).isTrue();
    } else {
      assertThat(message(KilnException.class, () -> Device.forAddress("0"))).contains("opencl:0");
    }
  }

  /** Expects no GPU to be hidden or divided. */
  private static void assertAsNvidiaSmiSays() throws IOException {
    List<String[]> rows = nvidiaSmi().lines().map(line -> line.split(", ", 4)).toList();
    assertThat(rows).isNotEmpty();
    assertThat(Nvml.uuids()).isEqualTo(rows.stream().map(row -> row[1]).toList());
    for (String[] row : rows) {
      Device device = Device.forAddress(row[0]);
      assertThat(device.name()).isEqualTo(row[3]);
      assertThat(Device.forAddress(row[1])).isSameInstanceAs(device);
      assertThat(Device.forAddress(row[2])).isSameInstanceAs(device);
    }
    assertThat(message(KilnException.class, () -> Device.forAddress("" + rows.size())))
        .contains("no working GPU with that index");
  }

  @Test
  void anIndexIsNvidiasWhateverOpenClsOrder() {
    Addresses machine = machine(uuids(low, high), Map.of(), cpu, integrated, high, low);
    assertThat(machine.find("0")).isSameInstanceAs(low.device());
    assertThat(machine.find(" 1\n")).isSameInstanceAs(high.device());
    assertRefused(machine, "2", "no working GPU with that index");
  }

  @Test
  void aHiddenOrBrokenGpuKeepsItsIndex() {
    Addresses hidden = machine(uuids(low, high), Map.of("CUDA_VISIBLE_DEVICES", "1"), high);
    assertThat(hidden.find("1")).isSameInstanceAs(high.device());
    assertRefused(hidden, "0", "GPU-" + low.location().uuid() + ", which no OpenCL device reports");

    Addresses broken = machine(List.of("", uuids(high).get(0)), Map.of(), high);
    assertThat(broken.find("1")).isSameInstanceAs(high.device());
    assertRefused(broken, "0", "no working GPU");
  }

  @Test
  void withoutNvidiasLibraryAnIndexCountsCardsAlongTheBus() {
    Entry first = card("AMD", AMD, 0x0c);
    Entry second = card("AMD", AMD, 0xc1);
    Addresses machine = machine(card("rusticl", AMD, 0x0c), integrated, second, cpu, first);
    assertThat(machine.find("0")).isSameInstanceAs(first.device());
    assertThat(machine.find("1")).isSameInstanceAs(second.device());
    assertRefused(machine, "2", "no GPU with that index");
  }

  @Test
  void aLoneGpuIsTheFirst() {
    Entry nameless = entry("Apple", DeviceInfo.Kind.GPU, false, 1, null);
    assertThat(machine(cpu, nameless).find("0")).isSameInstanceAs(nameless.device());
    assertRefused(machine(cpu, nameless), "1", "no GPU with that index");
  }

  @Test
  void anIndexIsNeverAGuess() {
    Entry amd = card("AMD", AMD, 0x0c);
    assertRefused(machine(cpu), "0", "lists no GPU");
    assertRefused(machine(uuids(low), Map.of(), cpu, integrated), "0", "NVIDIA's OpenCL driver");
    assertRefused(machine(low, amd), "0", "several makers");
    assertRefused(machine(uuids(low), Map.of(), low, amd), "0", "several makers");
    assertRefused(machine(amd, card("AMD", AMD, null)), "0", "their order is unknown");
    assertRefused(machine(amd, card("AMD", AMD, 0x0c)), "0", "several devices");
    for (var hiding :
        Map.of("CUDA_VISIBLE_DEVICES", high, "ROCR_VISIBLE_DEVICES", amd).entrySet()) {
      Addresses machine = machine(List.of(), Map.of(hiding.getKey(), "1"), hiding.getValue());
      assertRefused(machine, "0", hiding.getKey() + " may hide");
    }
  }

  @Test
  void partsOfOneGpuDoNotShiftTheIndexOfAnother() {
    Entry part = card("AMD", AMD, 0x0c);
    Addresses machine = machine(part, card("AMD", AMD, 0x0c), card("AMD", AMD, 0xc1));
    assertRefused(machine, "1", "several devices");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GPU-00000000-0000-00af-0000-0000000000af",
        "MIG-00000000-0000-00AF-0000-0000000000AF",
        "00000000-0000-00af-0000-0000000000af",
        "00000000:AF:00.0",
        "0000:af:00.0",
        "af:00.0",
        "OpenCL:2"
      })
  void otherAddressesNameTheHardwareOnItsMakersPlatform(String address) {
    Addresses machine = machine(card(POCL, Location.NVIDIA, 0xaf), low, high);
    assertThat(machine.find(address)).isSameInstanceAs(high.device());
    assertRefused(machine(low), address, "PCI address 00000000:3b:00.0, UUID ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "0,1", "gpu", "GPU-00000000", "opencl:", "99999999999", "٣"})
  void otherTextIsNoAddress(String address) {
    assertThat(message(IllegalArgumentException.class, () -> Device.forAddress(address)))
        .startsWith("address is \"" + address + "\", but must be");
  }

  private static void assertRefused(Addresses machine, String address, String reason) {
    assertThat(message(KilnException.class, () -> machine.find(address))).contains(reason);
  }

  private static String nvidiaSmi() throws IOException {
    Process process;
    try {
      process =
          new ProcessBuilder(
                  "nvidia-smi", "--query-gpu=index,uuid,pci.bus_id,name", "--format=csv,noheader")
              .start();
    } catch (IOException e) {
      return abort("nvidia-smi is not installed");
    }
    return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }

  private static Addresses machine(Entry... entries) {
    return machine(List.of(), Map.of(), entries);
  }

  private static Addresses machine(
      List<String> nvidiaUuids, Map<String, String> environment, Entry... entries) {
    return new Addresses(List.of(entries), List.of(), nvidiaUuids, environment);
  }

  private static List<String> uuids(Entry... entries) {
    return List.of(entries).stream().map(entry -> "GPU-" + entry.location().uuid()).toList();
  }

  private static Entry card(String platform, long vendor, @Nullable Integer bus) {
    return entry(platform, DeviceInfo.Kind.GPU, true, vendor, bus);
  }

  private static Entry entry(
      String platform, DeviceInfo.Kind kind, boolean discrete, long vendor, @Nullable Integer bus) {
    DeviceInfo info =
        TestDevices.describe("Device " + bus, platform, kind, discrete, 1 << 30, true);
    return new Entry(
        new WatchedDriver(info).device(),
        bus == null
            ? new Location(vendor, null, null)
            : new Location(vendor, Location.pci(0, bus, 0, 0), new UUID(bus, bus)));
  }
}
