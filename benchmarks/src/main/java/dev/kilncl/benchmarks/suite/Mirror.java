package dev.kilncl.benchmarks.suite;

/** A rival's copies of a problem's arrays. Both methods leave alone an array that has none. */
interface Mirror {
  void put(Object array);

  void get(Object array);
}
