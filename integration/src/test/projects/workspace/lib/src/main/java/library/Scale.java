package library;

import dev.kilncl.kernel.DeviceCode;

@DeviceCode
public final class Scale {
  private Scale() {}

  public static int apply(int x) {
    return Factor.times(x);
  }
}
