package dev.kilncl.runtime.internal.driver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.UUID;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/**
 * What tells a piece of hardware from others, on whichever platform it appears.
 *
 * @param vendor the maker's number on the PCI bus
 * @param pci as {@link #pci(int, int, int, int)} writes it, so that the order of the text is that
 *     of the bus. Null if the driver does not tell
 * @param uuid null if the driver does not tell
 */
public record Location(long vendor, @Nullable String pci, @Nullable UUID uuid) {
  public static final long NVIDIA = 0x10de;

  // From cl_khr_device_uuid, cl_khr_pci_bus_info, and NVIDIA's and AMD's device_attribute_query.
  private static final int DEVICE_UUID = 0x106A;
  private static final int PCI_BUS_INFO = 0x410F;
  private static final int NVIDIA_BUS = 0x4008;
  private static final int NVIDIA_SLOT = 0x4009;
  private static final int NVIDIA_DOMAIN = 0x400A;
  private static final int AMD_TOPOLOGY = 0x4037;
  private static final int AMD_TOPOLOGY_IS_PCI = 1;
  private static final int AMD_BUS_OFFSET = 21;

  /** Asks the driver, which discovery leaves undone since few programs need it. */
  public static Location of(Driver driver) {
    Query device = Query.of(((JoclDriver) driver).device());
    String extensions = " " + device.text(CL.CL_DEVICE_EXTENSIONS) + " ";
    return new Location(
        device.number(CL.CL_DEVICE_VENDOR_ID),
        pciOf(device, extensions),
        uuidOf(device, extensions));
  }

  public static String pci(int domain, int bus, int device, int function) {
    return String.format(Locale.ROOT, "%08x:%02x:%02x.%x", domain, bus, device, function);
  }

  private static @Nullable String pciOf(Query device, String extensions) {
    if (extensions.contains(" cl_khr_pci_bus_info ")) {
      ByteBuffer info = device.bytes(PCI_BUS_INFO);
      return pci(info.getInt(), info.getInt(), info.getInt(), info.getInt());
    } else if (extensions.contains(" cl_nv_device_attribute_query ")) {
      int slot = device.count(NVIDIA_SLOT);
      return pci(device.count(NVIDIA_DOMAIN), device.count(NVIDIA_BUS), slot >> 3, slot & 7);
    } else if (extensions.contains(" cl_amd_device_attribute_query ")) {
      ByteBuffer topology = device.bytes(AMD_TOPOLOGY);
      if (topology.getInt() == AMD_TOPOLOGY_IS_PCI) {
        topology.position(AMD_BUS_OFFSET);
        return pci(0, topology.get() & 0xff, topology.get() & 0xff, topology.get() & 0xff);
      }
    }
    return null;
  }

  private static @Nullable UUID uuidOf(Query device, String extensions) {
    if (!extensions.contains(" cl_khr_device_uuid ")) {
      return null;
    }
    ByteBuffer bytes = device.bytes(DEVICE_UUID).order(ByteOrder.BIG_ENDIAN);
    return new UUID(bytes.getLong(), bytes.getLong());
  }
}
