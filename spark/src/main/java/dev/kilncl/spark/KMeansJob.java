package dev.kilncl.spark;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;

/**
 * K-means over a column of arrays in Parquet files. The result has the same bits on any devices,
 * with any partitions, and whichever tasks have to run again.
 */
public final class KMeansJob {
  private static final String USAGE =
      "Arguments: PARQUET COLUMN K, where COLUMN holds arrays of numbers and K is at least 1";
  private static final int BLOCK_VALUES = 1 << 22;

  private KMeansJob() {}

  public static void main(String[] args) {
    if (args.length != 3 || !args[2].matches("0*[1-9]\\d{0,8}")) {
      System.err.println(USAGE);
      System.exit(2);
    }
    SparkSession spark = SparkSession.builder().appName("Kiln k-means").getOrCreate();
    try {
      JavaRDD<Block> blocks = blocks(spark.read().parquet(args[0]), args[1], BLOCK_VALUES);
      Clusters clusters =
          fit(blocks.persist(StorageLevel.MEMORY_AND_DISK()), Integer.parseInt(args[2]));
      System.out.println("After " + clusters.rounds() + " rounds:");
      clusters.all().forEach(it -> System.out.println(it.size() + " points around " + it.centre()));
    } finally {
      spark.stop();
    }
  }

  static JavaRDD<Block> blocks(Dataset<Row> table, String column, int blockValues) {
    // Quoted, so that a dot in the name is part of it.
    return table
        .select(table.col("`" + column.replace("`", "``") + "`").cast("array<float>"))
        .javaRDD()
        .map(KMeansJob::point)
        .mapPartitions(points -> Block.pack(points, blockValues));
  }

  static Clusters fit(JavaRDD<Block> blocks, int k) {
    Survey survey = blocks.aggregate(new Survey(k), Survey::add, Survey::merge);
    double scale = survey.scale();
    return Clusters.find(
        survey,
        centres -> blocks.mapPartitions(part -> tally(part, centres, scale)).reduce(Tally::plus));
  }

  /** Runs on an executor. */
  private static Iterator<Tally> tally(Iterator<Block> partition, Block centres, double scale) {
    try (DeviceContext context = DeviceContext.shared(assignedDevice())) {
      return List.of(Tally.of(context, partition, centres, scale)).iterator();
    }
  }

  /** Returns the task's GPU, or the best device if the job has asked Spark for none. */
  private static Device assignedDevice() {
    ResourceInformation gpus = TaskContext.get().resourcesJMap().get("gpu");
    return gpus == null ? Device.best() : Device.forAddress(gpus.addresses()[0]);
  }

  private static float[] point(Row row) {
    if (row.isNullAt(0)) {
      throw new IllegalArgumentException("A point is null");
    }
    List<Float> coordinates = row.getList(0);
    float[] point = new float[coordinates.size()];
    for (int d = 0; d < point.length; d++) {
      Float coordinate = coordinates.get(d);
      if (coordinate == null) {
        throw new IllegalArgumentException("A point has a null coordinate: " + coordinates);
      }
      point[d] = coordinate;
    }
    return point;
  }
}
