package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceShorts;
import dev.kilncl.runtime.Grid;

/** Picks the kernel for a product of matrices. */
record Matmul(DeviceContext context, Form form) {
  void run(int m, int n, int k, DeviceFloats a, DeviceFloats b, DeviceFloats c) {
    if (form == Form.CORES || n > Spans.WIDEST) {
      CoreMatmulLauncher.on(context).multiply(grid(m, n, 1, CoreMatmul.WIDTH), n, k, a, b, c);
      return;
    }
    int side = FloatMatmul.SIDE;
    if (m % side == 0 && n % side == 0 && k % FloatMatmul.DEPTH == 0 && k > 0) {
      FloatMatmulLauncher.on(context).whole(grid(m, n, side, side), k / FloatMatmul.DEPTH, a, b, c);
    } else {
      FloatMatmulLauncher.on(context).ragged(grid(m, n, side, side), m, n, k, a, b, c);
    }
  }

  void run(int m, int n, int k, DeviceDoubles a, DeviceDoubles b, DeviceDoubles c) {
    if (form == Form.CORES) {
      CoreMatmulLauncher.on(context).multiply(grid(m, n, 1, CoreMatmul.WIDTH), n, k, a, b, c);
    } else {
      DoubleMatmulLauncher.on(context)
          .multiply(grid(m, n, DoubleMatmul.SIDE, DoubleMatmul.SIDE), m, n, k, a, b, c);
    }
  }

  void run(int m, int n, int k, DeviceShorts a, DeviceShorts b, DeviceFloats c) {
    if (context.device().acceleratesTiles() && n <= Spans.WIDEST) {
      inTiles(m, n, k, a, b, c);
      return;
    }
    try (DeviceFloats left = context.floats(a.length());
        DeviceFloats right = context.floats(b.length())) {
      HalfMatmulLauncher.on(context).widen(a.length(), a, left);
      HalfMatmulLauncher.on(context).widen(b.length(), b, right);
      run(m, n, k, left, right, c);
    }
  }

  void inTiles(int m, int n, int k, DeviceShorts a, DeviceShorts b, DeviceFloats c) {
    int side = HalfMatmul.SIDE;
    if (m % side == 0 && n % side == 0 && k % HalfMatmul.DEPTH == 0 && k > 0) {
      HalfMatmulLauncher.on(context).whole(grid(m, n, side, side), k / HalfMatmul.DEPTH, a, b, c);
    } else {
      HalfMatmulLauncher.on(context).ragged(grid(m, n, side, side), m, n, k, a, b, c);
    }
  }

  private static Grid grid(int m, int n, int height, int width) {
    return Grid.groups(Spans.count(n, width), Spans.count(m, height));
  }
}
