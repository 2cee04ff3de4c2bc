package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.driver.DriverKind;
import dev.kilncl.runtime.internal.driver.Location;
import dev.kilncl.runtime.internal.driver.Nvml;
import dev.kilncl.runtime.internal.process.DriverTask;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rule behind {@link Device#forAddress}. Where it would have to guess, it refuses. */
final class Addresses {
  /** A device, and the hardware behind it. */
  record Entry(Device device, Location location) {}

  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");
  private static final Pattern POSITION = Pattern.compile("(?i)opencl:(\\d{1,9})");
  private static final Pattern PCI =
      Pattern.compile("(?:(\\p{XDigit}{4,8}):)?(\\p{XDigit}{2}):(\\p{XDigit}{2})\\.([0-7])");
  private static final Pattern UNIQUE =
      Pattern.compile("(?i)(?:GPU-|MIG-)?(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})");

  private static final List<String> HIDE_NVIDIA = List.of("CUDA_VISIBLE_DEVICES");
  private static final List<String> HIDE_OTHERS =
      List.of("ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK");

  private static @Nullable DriverTask<Addresses> survey;

  private final List<Entry> entries;
  private final List<String> problems;
  private final List<String> nvidiaUuids;
  private final Map<String, String> environment;

  /**
   * Describes a machine.
   *
   * @param problems why further devices may be missing
   * @param nvidiaUuids as {@link Nvml#uuids} gives them
   */
  Addresses(
      List<Entry> entries,
      List<String> problems,
      List<String> nvidiaUuids,
      Map<String, String> environment) {
    this.entries = entries;
    this.problems = problems;
    this.nvidiaUuids = nvidiaUuids;
    this.environment = environment;
  }

  /** Describes this machine, whose devices are asked once. */
  static Addresses of(List<Device> devices, List<String> problems) {
    return survey(devices, problems).await(Deadline.NONE);
  }

  private static synchronized DriverTask<Addresses> survey(
      List<Device> all, List<String> problems) {
    if (survey == null || survey.hasFailed()) {
      survey =
          new DriverTask<Addresses>("the drivers to tell their devices' addresses") {
            @Override
            protected Addresses run() {
              List<Entry> entries = all.stream().map(it -> new Entry(it, it.locate())).toList();
              // Without a device, JNA may be what is missing.
              List<String> uuids = all.isEmpty() ? List.of() : Nvml.uuids();
              return new Addresses(entries, problems, uuids, System.getenv());
            }
          }.start();
    }
    return survey;
  }

  Device find(String address) {
    String text = address.strip();
    if (INDEX.matcher(text).matches()) {
      int index = Integer.parseInt(text);
      return nvidiaUuids.isEmpty() ? inBusOrder(address, index) : inNvidiaOrder(address, index);
    }
    Matcher position = POSITION.matcher(text);
    if (position.matches()) {
      int index = Integer.parseInt(position.group(1));
      if (index >= entries.size()) {
        throw refusal(address, "OpenCL lists no device at that position");
      }
      return entries.get(index).device;
    }
    Matcher pci = PCI.matcher(text);
    if (pci.matches()) {
      String place = Location.pci(hex(pci, 1), hex(pci, 2), hex(pci, 3), hex(pci, 4));
      return only(address, it -> place.equals(it.pci()), "no device reports that PCI address");
    }
    UUID uuid = uuid(text);
    if (uuid != null) {
      return only(address, it -> uuid.equals(it.uuid()), "no device reports that UUID");
    }
    throw new IllegalArgumentException(
        "address is \""
            + address
            + "\", but must be a GPU's index such as 0, its whole UUID, its PCI address such as"
            + " 0000:3b:00.0, or a position in Device.all() such as opencl:0");
  }

  private Device inNvidiaOrder(String address, int index) {
    if (discrete().stream().anyMatch(it -> it.location.vendor() != Location.NVIDIA)) {
      throw severalMakers(address);
    }
    UUID uuid = index < nvidiaUuids.size() ? uuid(nvidiaUuids.get(index)) : null;
    if (uuid == null) {
      throw refusal(address, "NVIDIA's driver has no working GPU with that index");
    }
    return only(
        address,
        it -> uuid.equals(it.uuid()),
        "in nvidia-smi that is "
            + nvidiaUuids.get(index)
            + ", which no OpenCL device reports. Check that NVIDIA's OpenCL driver is installed, and"
            + " that CUDA_VISIBLE_DEVICES does not hide the GPU");
  }

  private Device inBusOrder(String address, int index) {
    // Schedulers do not count the graphics in a processor beside real cards.
    List<Entry> gpus = discrete().isEmpty() ? gpus() : discrete();
    if (gpus.isEmpty()) {
      throw refusal(address, "OpenCL lists no GPU");
    } else if (gpus.stream().map(it -> it.location.vendor()).distinct().count() > 1) {
      throw severalMakers(address);
    }
    for (String name :
        gpus.get(0).location.vendor() == Location.NVIDIA ? HIDE_NVIDIA : HIDE_OTHERS) {
      if (environment.containsKey(name)) {
        throw refusal(
            address,
            name + " may hide GPUs that the index counts. Unset it, or use UUIDs or PCI addresses");
      }
    }
    if (gpus.size() == 1 && index == 0) {
      return gpus.get(0).device;
    }
    List<String> places =
        gpus.stream().map(it -> it.location.pci()).filter(Objects::nonNull).toList();
    if (gpus.size() > 1 && places.size() < gpus.size()) {
      throw refusal(address, "a GPU reports no PCI address, so their order is unknown");
    }
    if (gpus.stream().map(it -> it.location.pci() + it.device.info().platform()).distinct().count()
        < gpus.size()) {
      throw refusal(address, "several devices share a PCI address, so their order is unknown");
    }
    String place = places.stream().distinct().sorted().skip(index).findFirst().orElse("");
    return only(address, it -> place.equals(it.pci()), "OpenCL lists no GPU with that index");
  }

  /** Returns the one piece of hardware that matches, on its maker's platform if it is there. */
  private Device only(String address, Predicate<Location> wanted, String otherwise) {
    List<Device> found =
        entries.stream().filter(it -> wanted.test(it.location)).map(Entry::device).toList();
    if (found.stream().map(it -> it.info().platform()).distinct().count() < found.size()) {
      throw refusal(address, "several devices of one platform share it");
    }
    return found.stream()
        .min(Comparator.comparing(it -> DriverKind.of(it.info())))
        .orElseThrow(() -> refusal(address, otherwise));
  }

  private List<Entry> gpus() {
    return entries.stream().filter(it -> it.device.isGpu()).toList();
  }

  private List<Entry> discrete() {
    return gpus().stream().filter(it -> it.device.info().discrete()).toList();
  }

  private KilnException severalMakers(String address) {
    return refusal(
        address,
        "the GPUs are of several makers, who each count from 0. Use UUIDs or PCI addresses");
  }

  private KilnException refusal(String address, String reason) {
    StringBuilder text =
        new StringBuilder("No device for the address \"" + address + "\": " + reason + ".");
    for (int i = 0; i < entries.size(); i++) {
      Location location = entries.get(i).location;
      text.append("\n  opencl:").append(i).append(" is ").append(entries.get(i).device);
      if (location.pci() != null) {
        text.append(", PCI address ").append(location.pci());
      }
      if (location.uuid() != null) {
        text.append(", UUID ").append(location.uuid());
      }
    }
    problems.forEach(problem -> text.append("\n  ").append(problem));
    return new KilnException(text.toString());
  }

  private static @Nullable UUID uuid(String text) {
    Matcher matcher = UNIQUE.matcher(text);
    return matcher.matches() ? UUID.fromString(matcher.group(1)) : null;
  }

  private static int hex(Matcher matcher, int group) {
    return Integer.parseUnsignedInt(Objects.requireNonNullElse(matcher.group(group), "0"), 16);
  }
}
