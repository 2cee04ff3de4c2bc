package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;

/** Runs a device out of memory. */
final class Exhaustion {
  private Exhaustion() {}

  /**
   * Fills the device with arrays of one size, checks the exception and that the context goes on,
   * drops them all, and fills it again. Returns how many fitted.
   */
  static int survive(DeviceContext context, long bytes) {
    int length = Math.toIntExact(bytes / Long.BYTES);
    List<DeviceLongs> arrays = new ArrayList<>();
    OutOfDeviceMemoryException e =
        assertThrows(
            OutOfDeviceMemoryException.class,
            () -> {
              while (arrays.size() * bytes <= context.device().memoryBytes()) {
                arrays.add(context.longs(length));
                arrays.get(arrays.size() - 1).set(length - 1, arrays.size());
              }
            });
    int count = arrays.size();
    assertThat(e.requestedBytes()).isEqualTo(bytes);
    assertThat(e.liveBytes()).isEqualTo(count * bytes);
    assertThat(e).hasMessageThat().contains(bytes + " bytes, with " + count * bytes + " in use");
    for (int i = 0; i < count; i++) {
      assertThat(arrays.get(i).get(length - 1)).isEqualTo(i + 1);
    }

    arrays.remove(0).close();
    assertThat(new FixtureLauncher(context).sum(2, new int[] {1, 2})).isEqualTo(3);

    arrays.clear();
    // A real driver may have taken some of the room for the program.
    for (int i = 1; i < count; i++) {
      arrays.add(context.longs(length));
      assertThat(arrays.get(i - 1).get(length - 1)).isEqualTo(0);
    }
    arrays.forEach(DeviceArray::close);
    return count;
  }
}
