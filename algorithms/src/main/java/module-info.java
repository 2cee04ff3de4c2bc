/** Sorts, scans, matrix products and more, on device arrays. */
module dev.kilncl.algorithms {
  requires transitive dev.kilncl.runtime;
  requires static org.jspecify;

  exports dev.kilncl.algorithms;
}
