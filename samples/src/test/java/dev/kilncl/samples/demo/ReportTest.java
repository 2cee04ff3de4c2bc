package dev.kilncl.samples.demo;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.samples.picture.Picture;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Transcript out = new Transcript();
  private final Report report = new Report(out.stream);

  @Test
  void aShareOfJavasWorkIsScaledUpAndMarked() {
    report.add(Sample.NBODY, outcome(0.25, true), Path.of("nbody.gif"));
    assertThat(report.end()).isTrue();
    assertThat(out.text()).containsMatch("nbody +some +500 ms +~8.0 s +16x +passed \\(25%\\)");
  }

  @Test
  void oneFailedCheckFailsTheDemo() {
    report.add(Sample.KMEANS, outcome(1, false), Path.of("kmeans.png"));
    report.add(Sample.SORT, outcome(1, true), Path.of("sort.png"));
    assertThat(report.end()).isFalse();
    assertThat(out.text()).containsMatch("kmeans .* FAILED");
    assertThat(out.text().strip()).endsWith("differ from Java's in: kmeans");
  }

  @Test
  void theCheckSeesADifferenceInAnyLevelOfItsRows() {
    var rows = new Rows(1, 3, 2);
    assertThat(rows.share()).isEqualTo(2.0 / 3);
    for (int shift = 0; shift < 32; shift += 8) {
      assertThat(rows.agree(new int[3], new int[] {0, -1, 1 << shift}, 1)).isTrue();
      assertThat(rows.agree(new int[3], new int[] {0, 0, 2 << shift}, 1)).isFalse();
    }
  }

  private static Outcome outcome(double share, boolean agrees) {
    return new Outcome("some", new Timed<>(new Picture(1, 1), 0.5), 2, share, agrees);
  }
}
