package demo;

import dev.kilncl.kernel.DeviceCode;
import lombok.experimental.UtilityClass;

@DeviceCode
@UtilityClass
class Offset {
  static int apply(int x) {
    return x + 100;
  }
}
