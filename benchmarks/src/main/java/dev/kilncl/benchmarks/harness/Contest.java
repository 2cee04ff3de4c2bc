package dev.kilncl.benchmarks.harness;

import java.util.List;

/** A workload that is ready to be timed, with its size in words. */
public record Contest(String size, List<Contender> contenders) {
  public Contest(String size, Contender... contenders) {
    this(size, List.of(contenders));
  }
}
