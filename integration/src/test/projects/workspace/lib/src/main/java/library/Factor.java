package library;

import dev.kilncl.kernel.DeviceCode;

/** Not public, so that a change here is as far from the library's API as one can be. */
@DeviceCode
final class Factor {
  private Factor() {}

  static int times(int x) {
    return x * 3;
  }
}
