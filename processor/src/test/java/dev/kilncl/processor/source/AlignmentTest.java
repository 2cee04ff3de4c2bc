package dev.kilncl.processor.source;

import static com.google.common.truth.Truth.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class AlignmentTest {
  @Test
  void pairsALongestCommonSubsequence() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      int[] first = random.ints(random.nextInt(12), 0, 3).toArray();
      int[] second = random.ints(random.nextInt(12), 0, 3).toArray();

      int[] partners = Alignment.of(first.length, second.length, (a, b) -> first[a] == second[b]);

      List<Integer> paired = new ArrayList<>();
      for (int a = 0; a < first.length; a++) {
        if (partners[a] >= 0) {
          assertThat(second[partners[a]]).isEqualTo(first[a]);
          paired.add(partners[a]);
        }
      }
      assertThat(paired).isInStrictOrder();
      assertThat(paired).hasSize(longest(first, second));
    }
  }

  @Test
  void listsWithLittleInCommonKeepTheirCommonStart() {
    int[] partners = Alignment.of(50_000, 50_000, (a, b) -> a == b && a < 10);

    assertThat(Arrays.stream(partners).filter(partner -> partner >= 0).count()).isEqualTo(10);
  }

  private static int longest(int[] first, int[] second) {
    int[][] table = new int[first.length + 1][second.length + 1];
    for (int a = 0; a < first.length; a++) {
      for (int b = 0; b < second.length; b++) {
        table[a + 1][b + 1] =
            first[a] == second[b] ? table[a][b] + 1 : Math.max(table[a][b + 1], table[a + 1][b]);
      }
    }
    return table[first.length][second.length];
  }
}
