package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.TestDevices.message;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaleCodeTest {
  @ParameterizedTest
  @CsvSource({
    "RED GREEN, GREEN RED, Values$Color has changed",
    "GREEN BLUE, GREEN, Values$Color has changed",
    "GREEN BLUE, GREEN BLUE PINK, Values$Color has changed",
    "x int y float, y int x float, Values$Point has changed",
    "x int y float, x int y int, Values$Point has changed",
    "x int y float, x int, Values$Point has changed",
    "Even n int, Even n int m int, Values$Even has changed",
    "Values$Empty, Values, Values has changed",
    "Values$Empty, Gone, which cannot be loaded",
    "area(float) 1f, area(float) 20, area(float) of dev.kilncl.runtime.Values has changed",
    "area(float) 1f, hidden() 3d, hidden() of dev.kilncl.runtime.Values has changed",
    "Values area, Fixture area, META-INF/kiln/dev.kilncl.runtime.Fixture.ir is missing"
  })
  void aChangeIsRefusedWithTheClassToRecompile(String now, String then, String expected) {
    for (Device device : List.of(Device.jvm(), TestDevices.openCl())) {
      try (DeviceContext context = DeviceContext.open(device)) {
        String message =
            message(KilnException.class, () -> new ValuesLauncher(context, now, then).probe(1));
        assertThat(message).contains(expected);
        assertThat(message).endsWith("ecompile dev.kilncl.runtime.Values.");
      }
    }
  }

  @Test
  void aChangedFunctionStopsOnlyTheKernelsThatHoldIt() {
    try (DeviceContext context = DeviceContext.open(Device.jvm())) {
      assertThat(new ValuesLauncher(context, " 1f", " 20").last(3)).isEqualTo(2);
    }
  }
}
