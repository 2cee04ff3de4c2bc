package dev.kilncl.runtime.internal.driver;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A maker of GPUs for PCs. */
public enum Maker {
  NVIDIA("NVIDIA"),
  AMD("AMD", "Radeon"),
  INTEL("Intel");

  @SuppressWarnings("ImmutableEnumChecker") // From List.of.
  private final List<String> brands;

  Maker(String... brands) {
    this.brands = List.of(brands);
  }

  /** Returns who made a GPU, if its name or its platform's tells. */
  public static @Nullable Maker of(DeviceInfo device) {
    if (device.kind() == DeviceInfo.Kind.GPU) {
      String names = device.platform() + " " + device.name();
      for (Maker maker : values()) {
        for (String brand : maker.brands) {
          if (names.contains(brand)) {
            return maker;
          }
        }
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return brands.get(0);
  }
}
