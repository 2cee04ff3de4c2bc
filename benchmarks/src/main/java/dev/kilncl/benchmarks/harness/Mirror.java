package dev.kilncl.benchmarks.harness;

/** A rival's copies of a problem's arrays. Both methods leave alone an array that has none. */
public interface Mirror {
  void put(Object array);

  void get(Object array);
}
