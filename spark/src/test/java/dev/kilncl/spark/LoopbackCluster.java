package dev.kilncl.spark;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.Device;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import org.apache.spark.SparkContext;
import org.apache.spark.executor.CoarseGrainedExecutorBackend;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.SparkSession;

/**
 * A driver in this JVM, and executors in processes of their own. Each has one GPU address and runs
 * two tasks at once. As under {@code spark-submit}, they fetch Kiln and the job from the driver.
 */
final class LoopbackCluster implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  final SparkSession spark;

  private final Path folder;
  private final List<Path> jobCode = new ArrayList<>();
  private final Map<String, Process> executors = new LinkedHashMap<>();
  private volatile boolean isClosing;

  LoopbackCluster(Path folder) throws URISyntaxException {
    this.folder = folder;
    for (Class<?> each :
        List.of(
            LoopbackCluster.class,
            KMeansJob.class,
            Device.class,
            Kernel.class,
            org.jocl.CL.class,
            com.sun.jna.Native.class)) {
      jobCode.add(Path.of(each.getProtectionDomain().getCodeSource().getLocation().toURI()));
    }
    spark =
        SparkSession.builder()
            .master(LoopbackManager.MASTER)
            .appName("Kiln's tests")
            .config("spark.driver.host", HOST)
            .config("spark.driver.bindAddress", HOST)
            .config("spark.ui.enabled", false)
            .config("spark.local.dir", folder.resolve("local").toString())
            .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
            .config("spark.executor.cores", 2)
            .config("spark.executor.resource.gpu.amount", 1)
            .config("spark.task.resource.gpu.amount", 0.5)
            .config("spark.locality.wait", 0)
            // A dead executor's cached blocks are then computed again at once.
            .config("spark.shuffle.io.maxRetries", 0)
            .getOrCreate();
    jobCode.forEach(code -> spark.sparkContext().addJar(jar(code).toUri().toString()));
  }

  /** Starts an executor for each id, with its GPU address, and waits until all have registered. */
  void start(Map<String, String> addresses) throws IOException, InterruptedException {
    for (Map.Entry<String, String> each : addresses.entrySet()) {
      executors.put(each.getKey(), start(each.getKey(), each.getValue()));
    }
    executors.forEach((id, process) -> process.onExit().thenRun(() -> noteExit(id, process)));
    while (spark.sparkContext().getExecutorIds().size() < executors.size()) {
      Thread.sleep(50);
      if (spark.sparkContext().isStopped()) {
        throw new AssertionError("An executor ended before all had registered");
      }
    }
  }

  Process executor(String id) {
    return executors.get(id);
  }

  @Override
  public void close() {
    isClosing = true;
    try {
      spark.stop();
    } finally {
      for (Process each : executors.values()) {
        each.onExit().completeOnTimeout(each, 20, TimeUnit.SECONDS).join();
        each.destroyForcibly().onExit().join();
      }
    }
  }

  private Process start(String id, String address) throws IOException {
    Path home = Files.createDirectory(folder.resolve("executor-" + id));
    Files.writeString(
        home.resolve("gpus.json"),
        """
        [{"id": {"componentName": "spark.executor", "resourceName": "gpu"}, "addresses": ["%s"]}]
        """
            .formatted(address));
    SparkContext context = spark.sparkContext();
    String driver = HOST + ":" + context.getConf().get("spark.driver.port");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(List.of("-Xmx1g", "-XX:+UseSerialGC"));
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m"));
    // A killed JVM would leave these files outside the folder.
    command.addAll(List.of("-XX:-UsePerfData", "-Djava.io.tmpdir=" + home, "-Djna.tmpdir=" + home));
    command.add("-Djava.net.preferIPv4Stack=true");
    command.add("-Djdk.net.hosts.file=" + System.getProperty("jdk.net.hosts.file"));
    command.add(CoarseGrainedExecutorBackend.class.getName());
    command.addAll(List.of("--driver-url", "spark://CoarseGrainedScheduler@" + driver));
    command.addAll(List.of("--app-id", context.applicationId(), "--executor-id", id));
    command.addAll(List.of("--hostname", HOST, "--bind-address", HOST));
    command.addAll(List.of("--cores", "2", "--resourcesFile", "gpus.json"));
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().put("CLASSPATH", sparkClassPath());
    return builder.redirectErrorStream(true).redirectOutput(log(id).toFile()).start();
  }

  /** Fails the job, which would otherwise wait for new executors. */
  private void noteExit(String id, Process process) {
    if (!isClosing && process.exitValue() != Witness.KILLED) {
      try {
        System.err.println("Executor " + id + " has ended:\n" + Files.readString(log(id)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        spark.stop();
      }
    }
  }

  private Path log(String id) {
    return folder.resolve("executor-" + id + ".log");
  }

  private String sparkClassPath() {
    List<String> entries =
        new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
    entries.removeIf(entry -> jobCode.contains(Path.of(entry)));
    return String.join(File.pathSeparator, entries);
  }

  private Path jar(Path code) {
    if (!Files.isDirectory(code)) {
      return code;
    }
    Path jar = folder.resolve("job-" + jobCode.indexOf(code) + ".jar");
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    if (tool.run(System.out, System.err, "-cf", jar.toString(), "-C", code.toString(), ".") != 0) {
      throw new AssertionError("Could not pack " + code);
    }
    return jar;
  }
}
