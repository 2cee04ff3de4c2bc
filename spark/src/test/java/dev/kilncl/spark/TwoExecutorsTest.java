package dev.kilncl.spark;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.spark.Witness.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import scala.reflect.ClassTag;

/** The job on a cluster, which is costly to start. So the tests share it, in an order. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(300)
class TwoExecutorsTest {
  private static final Map<String, String> ADDRESSES = Map.of("1", "opencl:1", "2", "opencl:0");
  private static final String COLUMN = "x.y `z`";

  private static LoopbackCluster cluster;
  private static JavaRDD<Block> blocks;
  private static Clusters onOneMachine;

  @BeforeAll
  @Timeout(300)
  static void start(@TempDir Path folder) throws Exception {
    assumeTrue(
        Device.all().size() >= 2 || System.getenv("CI") != null,
        "Needs PoCL, or two other OpenCL devices");
    cluster = new LoopbackCluster(folder);
    cluster.start(ADDRESSES);

    List<float[]> points = Points.clouds();
    onOneMachine = Points.fit(Device.jvm(), points, Points.K, Integer.MAX_VALUE);
    String files = folder.resolve("some points").toString();
    List<Row> rows = points.stream().map(point -> RowFactory.create((Object) point)).toList();
    cluster
        .spark
        .createDataFrame(rows, new StructType().add(COLUMN, "array<float>"))
        .write()
        .parquet(files);
    blocks = KMeansJob.blocks(cluster.spark.read().parquet(files), COLUMN, 1000).cache();
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  @Order(1)
  void tasksUseTheirAssignedDeviceAndShareOneBuild() {
    CollectionAccumulator<Report> reports = cluster.spark.sparkContext().collectionAccumulator();
    assertThat(KMeansJob.fit(blocks.mapPartitions(new Witness(reports, "", 0)), Points.K))
        .isEqualTo(onOneMachine);

    List<Report> tasks = kernelTasks(reports);
    for (String executor : ADDRESSES.keySet()) {
      assertThat(tasks.stream().filter(it -> it.executor().equals(executor)).count()).isAtLeast(2);
    }
  }

  @Test
  @Order(2)
  void otherPartitionsGiveTheSameBits() {
    assertThat(KMeansJob.fit(blocks.repartition(3), Points.K)).isEqualTo(onOneMachine);
  }

  @Test
  @Order(3)
  void aNullIsRefused() {
    for (String point : List.of("cast(null as array<int>)", "array(1, null)")) {
      JavaRDD<Block> bad = KMeansJob.blocks(cluster.spark.sql("select " + point + " p"), "p", 10);
      assertThat(assertThrows(SparkException.class, () -> KMeansJob.fit(bad, 1)))
          .hasMessageThat()
          .containsMatch("A point (is null|has a null coordinate)");
    }
  }

  @Test
  @Order(4)
  void aCapturedLauncherIsNamedBeforeAnyTaskRuns() {
    try (DeviceContext context = DeviceContext.shared(Device.jvm())) {
      NearestLauncher launcher = NearestLauncher.on(context);
      assertThat(assertThrows(SparkException.class, () -> blocks.map(it -> launcher.toString())))
          .hasCauseThat()
          .hasMessageThat()
          .startsWith(NearestLauncher.class.getName());
    }
  }

  @Test
  @Order(5)
  void kryoCanCarryWhatTravels() {
    SerializerInstance kryo = new KryoSerializer(new SparkConf()).newInstance();
    Block block = copy(kryo, new Block(1, new float[] {1, 3}));
    Survey survey = copy(kryo, new Survey(1).add(block));
    try (DeviceContext context = DeviceContext.shared(Device.jvm())) {
      Tally tally = Tally.of(context, List.of(block).iterator(), survey.seeds(), survey.scale());
      assertThat(copy(kryo, tally).means(survey.seeds(), survey.scale()).values())
          .isEqualTo(new float[] {2});
    }
  }

  @Test
  @Order(6)
  void killingAnExecutorMidwayChangesNothing() {
    assertThat(onOneMachine.rounds()).isAtLeast(3);
    // After the stage that asks come the survey and a round in which both executors take part.
    int fatalStage = blocks.map(it -> TaskContext.get().stageId()).first() + 3;
    CollectionAccumulator<Report> reports = cluster.spark.sparkContext().collectionAccumulator();
    assertThat(KMeansJob.fit(blocks.mapPartitions(new Witness(reports, "1", fatalStage)), Points.K))
        .isEqualTo(onOneMachine);

    assertThat(cluster.executor("1").onExit().join().exitValue()).isEqualTo(Witness.KILLED);
    List<Report> tasks = kernelTasks(reports);
    assertThat(tasks.stream().filter(it -> it.executor().equals("1")).toList()).isNotEmpty();
    assertThat(tasks.stream().filter(it -> it.attempt() > 0).toList()).isNotEmpty();
  }

  /** Builds a second program, so it comes after the tests that count builds. */
  @Test
  @Order(7)
  void theManualsExampleRuns() throws IOException {
    String shown = Files.readString(Path.of("../docs/spark.md")).split("```(java)?", -1)[1];
    String source = Files.readString(Path.of("src/test/java/dev/kilncl/spark/Blas.java"));
    assertThat(source.replaceAll("\\s", "")).contains(shown.replaceAll("\\s", ""));

    JavaRDD<float[]> vectors =
        JavaSparkContext.fromSparkContext(cluster.spark.sparkContext())
            .parallelize(List.of(new float[] {3, 4}, new float[] {2}), 2);
    assertThat(Blas.squares(vectors)).containsExactly(25f, 4f).inOrder();
  }

  private static <T> T copy(SerializerInstance serializer, T value) {
    ClassTag<T> tag = ClassTag.apply(value.getClass());
    return serializer.deserialize(serializer.serialize(value, tag), tag);
  }

  /** Returns the tasks of the rounds, each checked for its process, its device and the builds. */
  private static List<Report> kernelTasks(CollectionAccumulator<Report> reports) {
    int survey = reports.value().stream().mapToInt(Report::stage).min().orElseThrow();
    List<Report> tasks = reports.value().stream().filter(it -> it.stage() > survey).toList();
    assertThat(tasks).hasSize(onOneMachine.rounds() * blocks.getNumPartitions());
    for (Report task : tasks) {
      assertWithMessage("%s", task)
          .that(task.pid())
          .isEqualTo(cluster.executor(task.executor()).pid());
      assertWithMessage("%s", task).that(task.address()).isEqualTo(ADDRESSES.get(task.executor()));
      assertWithMessage("%s", task).that(task.busy()).containsExactly(task.address());
      assertWithMessage("%s", task).that(task.builds()).isEqualTo(1);
    }
    return tasks;
  }
}
