package dev.kilncl.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The result of k-means, and Lloyd's rounds that find it. */
record Clusters(List<Cluster> all, int rounds) {
  record Cluster(long size, List<Float> centre) {}

  static final int MOST_ROUNDS = 50;

  /** Goes on until no centre moves, with a function that tallies all points for given centres. */
  static Clusters find(Survey survey, Function<Block, Tally> round) {
    Block centres = survey.seeds();
    for (int rounds = 1; ; rounds++) {
      Tally tally = round.apply(centres);
      Block moved = tally.means(centres, survey.scale());
      if (rounds == MOST_ROUNDS || Arrays.equals(moved.values(), centres.values())) {
        return new Clusters(describe(moved, tally), rounds);
      }
      centres = moved;
    }
  }

  private static List<Cluster> describe(Block centres, Tally tally) {
    List<Cluster> all = new ArrayList<>();
    for (int i = 0; i < centres.size(); i++) {
      List<Float> centre = new ArrayList<>();
      for (float coordinate : centres.point(i)) {
        centre.add(coordinate);
      }
      all.add(new Cluster(tally.count(i), List.copyOf(centre)));
    }
    return List.copyOf(all);
  }
}
