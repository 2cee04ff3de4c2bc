package dev.kilncl.spark;

import dev.kilncl.runtime.ContextStats;
import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Hands a task its blocks unchanged, and reports what it did on the executor's devices.
 *
 * @param victim the executor that dies in the middle of its first task from {@code fatalStage} on
 */
record Witness(CollectionAccumulator<Report> reports, String victim, int fatalStage)
    implements FlatMapFunction<Iterator<Block>, Block> {
  static final int KILLED = 137;

  /**
   * One finished task.
   *
   * @param address what Spark assigned
   * @param busy the addresses of the devices to which the executor uploaded during the task
   * @param builds how many programs the executor has built so far, on all devices
   */
  record Report(
      int stage,
      int attempt,
      String executor,
      long pid,
      String address,
      List<String> busy,
      long builds)
      implements Serializable {}

  @Override
  public Iterator<Block> call(Iterator<Block> blocks) {
    TaskContext task = TaskContext.get();
    List<ContextStats> before = stats();
    task.addTaskCompletionListener((TaskCompletionListener) ended -> report(ended, before));
    boolean dies = SparkEnv.get().executorId().equals(victim) && task.stageId() >= fatalStage;
    return new Iterator<>() {
      private int given;

      @Override
      public boolean hasNext() {
        return blocks.hasNext();
      }

      @Override
      public Block next() {
        // The first block's kernel has just been enqueued.
        if (dies && given++ == 1) {
          Runtime.getRuntime().halt(KILLED);
        }
        return blocks.next();
      }
    };
  }

  private void report(TaskContext task, List<ContextStats> before) {
    List<ContextStats> after = stats();
    List<String> busy = new ArrayList<>();
    for (int i = 0; i < after.size(); i++) {
      if (after.get(i).bytesUploaded() > before.get(i).bytesUploaded()) {
        busy.add("opencl:" + i);
      }
    }
    reports.add(
        new Report(
            task.stageId(),
            task.attemptNumber(),
            SparkEnv.get().executorId(),
            ProcessHandle.current().pid(),
            String.join(",", task.resourcesJMap().get("gpu").addresses()),
            busy,
            after.stream().mapToLong(ContextStats::programsBuilt).sum()));
  }

  private static List<ContextStats> stats() {
    List<ContextStats> stats = new ArrayList<>();
    for (Device device : Device.all().subList(0, 2)) {
      try (DeviceContext context = DeviceContext.shared(device)) {
        stats.add(context.stats());
      }
    }
    return stats;
  }
}
