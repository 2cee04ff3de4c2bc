package dev.kilncl.runtime.internal.opencl.transfer;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.driver.Handles;
import dev.kilncl.runtime.internal.driver.Traits;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.Nesting;
import dev.kilncl.runtime.internal.element.Rows;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class HostCopyTest {
  private static final int ROW = 1001;
  private static final int COUNT = 300 * ROW;

  private final ByteBuffer memory =
      ByteBuffer.allocateDirect(COUNT * Integer.BYTES).order(ByteOrder.nativeOrder());

  @Test
  void slicesMayEndWithinRows() {
    int[][] rows = new int[COUNT / ROW][ROW];
    for (int i = 0; i < COUNT; i++) {
      rows[i / ROW][i % ROW] = i;
    }
    Rows type = new Rows(ElementType.INT, Nesting.rectangular(COUNT / ROW, ROW));
    complete(start(type, rows, true));
    int[] flat = new int[COUNT];
    memory.asIntBuffer().get(flat);
    assertThat(Arrays.equals(flat, Arrays.stream(rows).flatMapToInt(Arrays::stream).toArray()))
        .isTrue();

    int[][] back = new int[COUNT / ROW][ROW];
    complete(start(type, back, false));
    assertThat(Arrays.deepEquals(back, rows)).isTrue();
  }

  @Test
  void aCopiersFailureIsThrownByTheOwner() {
    HostCopy copy = start(ElementType.INT, new int[COUNT - 1], true);
    while (copy.hasSlices()) {
      copy.help();
    }
    assertThrows(IndexOutOfBoundsException.class, () -> complete(copy));
  }

  @Test
  void cancellingLeavesNoSliceAndKeepsAnInterrupt() {
    HostCopy copy = start(ElementType.INT, new int[COUNT], false);
    Thread.currentThread().interrupt();
    copy.cancel();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(copy.work()).isFalse();
  }

  private HostCopy start(ValueType type, Object host, boolean packs) {
    DeviceBuffer buffer = new DeviceBuffer(Handles.nullBuffer(), 0, new Traits(false, true, false));
    return HostCopy.start(new TransferRange(type, host, 0, buffer, 0, COUNT), memory, packs, true);
  }

  private static void complete(HostCopy copy) {
    while (!copy.finish()) {
      copy.work();
    }
  }
}
