package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceBooleans;
import dev.kilncl.runtime.DeviceBytes;
import dev.kilncl.runtime.DeviceChars;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceShorts;

/** Gathers and scatters arrays of any primitive type. */
final class Moves {
  private Moves() {}

  static void checked(
      Work work, boolean scatters, DeviceArray in, DeviceInts places, DeviceArray out) {
    work.arguments.samePrimitives("in", in, "out", out);
    work.arguments.sameLength("places", places, scatters ? "in" : "out", scatters ? in : out);
    work.arguments.disjoint("out", out, "in", in);
    work.arguments.disjoint("out", out, "places", places);
    run(work, scatters, in, places, out);
  }

  static void gather(Work work, DeviceArray in, DeviceInts places, DeviceArray out) {
    run(work, false, in, places, out);
  }

  private static void run(
      Work work, boolean scatters, DeviceArray in, DeviceInts places, DeviceArray out) {
    MovesLauncher k = work.launcher(MovesLauncher::on, MovesLauncher::on);
    int n = places.length();
    if (in instanceof DeviceBytes a) {
      k.gatherOrScatter(n, scatters, a, places, (DeviceBytes) out);
    } else if (in instanceof DeviceShorts a) {
      k.gatherOrScatter(n, scatters, a, places, (DeviceShorts) out);
    } else if (in instanceof DeviceChars a) {
      k.gatherOrScatter(n, scatters, a, places, (DeviceChars) out);
    } else if (in instanceof DeviceBooleans a) {
      k.gatherOrScatter(n, scatters, a, places, (DeviceBooleans) out);
    } else {
      ByType.numeric(
          in,
          out,
          (a, b) -> k.gatherOrScatter(n, scatters, a, places, b),
          (a, b) -> k.gatherOrScatter(n, scatters, a, places, b),
          (a, b) -> k.gatherOrScatter(n, scatters, a, places, b),
          (a, b) -> k.gatherOrScatter(n, scatters, a, places, b));
    }
  }

  @Kernel
  static void gatherOrScatter(@Index int i, boolean scatters, int[] in, int[] places, int[] out) {
    out[scatters ? places[i] : i] = in[scatters ? i : places[i]];
  }

  @Kernel
  static void gatherOrScatter(@Index int i, boolean scatters, long[] in, int[] places, long[] out) {
    out[scatters ? places[i] : i] = in[scatters ? i : places[i]];
  }

  @Kernel
  static void gatherOrScatter(
      @Index int i, boolean scatters, float[] in, int[] places, float[] out) {
    out[scatters ? places[i] : i] = in[scatters ? i : places[i]];
  }

  @Kernel
  static void gatherOrScatter(
      @Index int i, boolean scatters, double[] in, int[] places, double[] out) {
    out[scatters ? places[i] : i] = in[scatters ? i : places[i]];
  }

  @Kernel
  static void gatherOrScatter(@Index int i, boolean scatters, byte[] in, int[] places, byte[] out) {
    out[scatters ? places[i] : i] = in[scatters ? i : places[i]];
  }

  @Kernel
  static void gatherOrScatter(
      @Index int i, boolean scatters, short[] in, int[] places, short[] out) {
    out[scatters ? places[i] : i] = in[scatters ? i : places[i]];
  }

  @Kernel
  static void gatherOrScatter(@Index int i, boolean scatters, char[] in, int[] places, char[] out) {
    out[scatters ? places[i] : i] = in[scatters ? i : places[i]];
  }

  @Kernel
  static void gatherOrScatter(
      @Index int i, boolean scatters, boolean[] in, int[] places, boolean[] out) {
    out[scatters ? places[i] : i] = in[scatters ? i : places[i]];
  }
}
