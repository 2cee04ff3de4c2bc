package dev.kilncl.benchmarks;

import java.util.List;

/** A workload that is ready to be timed, with its size in words. */
record Contest(String size, List<Contender> contenders) {
  Contest(String size, Contender... contenders) {
    this(size, List.of(contenders));
  }
}
