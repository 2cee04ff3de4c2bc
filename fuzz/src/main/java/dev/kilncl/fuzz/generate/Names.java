package dev.kilncl.fuzz.generate;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Gives out names, each once in a kernel, so that nothing is ever shadowed. */
final class Names {
  /** Legal in Java, but taken or illegal in OpenCL C, or likely in Kiln's own output. */
  private static final String AWKWARD =
      "kernel local global constant half float4 uint uchar size_t bool signed unsigned typedef"
          + " struct union restrict inline sizeof auto register main dot min max abs select"
          + " barrier length get_global_id as_int M_PI NAN INFINITY INT_MAX NULL FLT_MAX __kernel"
          + " __global _Bool read_only image2d_t defined linux KILN_CPU kiln_fault faults slot"
          + " partials first count result t0 t1 tmp v1_length v2_offset $ a$b a_b __ x\u00e9 x\u00e8"
          + " gr\u00f6\u00dfe \u03c0 \u6570 \ud835\udc65";

  private final Dice dice;
  private final long seed;
  private final Deque<String> awkward = new ArrayDeque<>();
  private int count;

  Names(Dice dice, long seed) {
    this.dice = dice;
    this.seed = seed;
    if (dice.percent(25)) {
      awkward.addAll(dice.shuffled(List.of(AWKWARD.split(" ", -1))));
    }
  }

  /** Names a variable, a label, or a member of a nested type. */
  String local() {
    return !awkward.isEmpty() && dice.percent(60) ? awkward.remove() : "v" + count++;
  }

  /** Names a member of the top-level class, which other kernels share. */
  String member(String stem) {
    return stem + seed + "_" + count++;
  }

  String helper() {
    return member(!awkward.isEmpty() && dice.percent(50) ? awkward.remove() + "_" : "h");
  }
}
