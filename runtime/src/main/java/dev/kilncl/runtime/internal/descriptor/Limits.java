package dev.kilncl.runtime.internal.descriptor;

import java.util.ArrayList;
import java.util.List;

/**
 * What the host chooses a version's sizes by, as {@code docs/formats.md} describes.
 *
 * @param most the most indices or rounds that a work-item can take at once
 * @param bytes how many bytes one of those loads
 * @param multiples the terms that the length of a run must divide
 * @param rounds the term for the length of a team's longest loop, or -1 if the host cannot tell
 * @param phases how many launches it takes if groups share the loops, or 0 if they cannot
 * @param results how many values an index then hands to later launches
 */
public record Limits(
    int most,
    int bytes,
    int longestRun,
    List<Integer> multiples,
    int rounds,
    boolean isOrdered,
    boolean keeps,
    int phases,
    int results) {
  private static final int MAX = 64;

  /** Reads what follows the word {@code sized}. */
  static Limits read(Line line, TermParser terms) {
    int most = line.natural();
    int bytes = line.natural();
    int longestRun = line.accept("runs") ? line.natural() : 1;
    List<Integer> multiples = new ArrayList<>();
    while (line.accept("of")) {
      multiples.add(terms.term(line));
    }
    int rounds = line.accept("rounds") ? terms.term(line) : -1;
    boolean isOrdered = line.accept("ordered");
    boolean keeps = line.accept("keeps");
    int phases = line.accept("phases") ? line.natural() : 0;
    int results = phases > 0 ? line.natural() : 0;
    line.require(
        Integer.bitCount(most) == 1
            && Integer.bitCount(longestRun) == 1
            && Math.max(most, longestRun) <= MAX
            && phases <= MAX,
        "a size is out of range");
    return new Limits(
        most, bytes, longestRun, List.copyOf(multiples), rounds, isOrdered, keeps, phases, results);
  }

  /** Returns the longest run of neighbours that a launch allows, given the values of the terms. */
  public int run(long[] terms) {
    long all = Math.min(longestRun, most);
    for (int multiple : multiples) {
      all |= terms[multiple];
    }
    return (int) Long.lowestOneBit(all);
  }
}
