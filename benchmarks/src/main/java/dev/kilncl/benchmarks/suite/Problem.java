package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import java.util.Arrays;
import java.util.List;

/** One computation on Java arrays, written once for each rival. */
interface Problem {
  String size();

  /** Arrays of floats or ints. Those of which a run writes every element start as NaN or -1. */
  List<Object> outputs();

  /** Returns a launch, which need not wait. */
  Runnable kiln(KilnArrays on, boolean fastMath);

  void handWritten(HandWritten c);

  void aparapi(AparapiEntry aparapi);

  /** How many rows {@link #java} computes. */
  int rows();

  /** Computes a row on this thread. Rows may run at the same time. */
  void java(int row);

  /** Completes what the rows began. */
  default void afterRows() {}

  /** Java computes only every so manyth row, where all would take it seconds. */
  default int rowStep() {
    return 1;
  }

  /** How far a value may be from Java's, as a part of the largest. */
  default double tolerance(boolean isExact) {
    return isExact ? 0 : 1e-4;
  }

  /** What part of the values may be further off. */
  default double strays(boolean isExact) {
    return 0;
  }

  static float[] unwritten(int length) {
    float[] values = new float[length];
    Arrays.fill(values, Float.NaN);
    return values;
  }
}
