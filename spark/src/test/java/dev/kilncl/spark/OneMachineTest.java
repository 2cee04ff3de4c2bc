package dev.kilncl.spark;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.Device;
import dev.kilncl.spark.Clusters.Cluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The job's arithmetic, without Spark. */
class OneMachineTest {
  @Test
  void eachCentreIsTheMeanOfThePointsNearestToIt() {
    List<float[]> points = Points.clouds();
    Clusters clusters = Points.fit(Device.jvm(), points, Points.K, 1000);
    assertThat(clusters.rounds()).isLessThan(Clusters.MOST_ROUNDS);
    for (Cluster cluster : clusters.all()) {
      List<float[]> own = points.stream().filter(p -> nearest(clusters, p) == cluster).toList();
      assertThat(cluster.size()).isEqualTo(own.size());
      for (int d = 0; d < 3; d++) {
        int axis = d;
        float mean = (float) own.stream().mapToDouble(p -> p[axis]).average().orElseThrow();
        assertThat(cluster.centre().get(d)).isWithin(Math.ulp(mean)).of(mean);
      }
    }
    for (int cloud = 0; cloud < Points.K; cloud++) {
      float[] middle = Points.middle(cloud);
      assertThat(distance(nearest(clusters, middle), middle)).isLessThan(0.2);
    }
  }

  @Test
  void neitherDeviceNorOrderNorBlocksChangeABit() {
    List<float[]> points = Points.clouds();
    Clusters expected = Points.fit(Device.jvm(), points, Points.K, Integer.MAX_VALUE);
    Collections.shuffle(points, new Random(1));
    assertThat(Points.fit(Device.forAddress("opencl:0"), points, Points.K, 700))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(floats = {Float.MIN_VALUE, 1, Float.MAX_VALUE})
  void sumsNeitherOverflowNorVanish(float size) {
    List<float[]> points = new ArrayList<>(Collections.nCopies(1022, new float[] {size}));
    points.add(new float[] {-size});
    assertThat(Points.fit(Device.jvm(), points, 2, 100).all())
        .containsExactly(new Cluster(1022, List.of(size)), new Cluster(1, List.of(-size)));
  }

  @Test
  void badPointsAreRefused() {
    assertThat(refusal(1)).contains("only 0 distinct points");
    assertThat(refusal(2, new float[] {0f}, new float[] {-0f})).contains("only 1 distinct");
    assertThat(refusal(0, new float[] {1})).contains("at least 1");
    assertThat(refusal(1, new float[0])).contains("no coordinates");
    assertThat(refusal(1, new float[] {1, Float.NaN})).contains("not finite: [1.0, NaN]");
    assertThat(refusal(1, new float[1], new float[2])).contains("1 coordinates, and others 2");
    assertThat(refusal(1, new float[4], new float[2])).contains("4 coordinates, and others 2");
  }

  private static String refusal(int k, float[]... points) {
    return assertThrows(
            IllegalArgumentException.class, () -> Points.fit(Device.jvm(), List.of(points), k, 4))
        .getMessage();
  }

  private static Cluster nearest(Clusters clusters, float[] point) {
    return Collections.min(clusters.all(), Comparator.comparingDouble(it -> distance(it, point)));
  }

  private static double distance(Cluster cluster, float[] point) {
    double distance = 0;
    for (int d = 0; d < point.length; d++) {
      distance = Math.hypot(distance, (double) point[d] - cluster.centre().get(d));
    }
    return distance;
  }
}
