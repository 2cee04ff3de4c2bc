package dev.kilncl.benchmarks;

/** One computation, written once for each contender. */
interface Workload {
  /** The name on the command line and in the table. */
  String name();

  /** Makes data of a size that suits the device, uploads it and tunes the hand-written code. */
  Contest prepare(Bench bench);
}
