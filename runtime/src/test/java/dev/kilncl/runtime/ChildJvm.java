package dev.kilncl.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Starts a main class in a JVM of its own, any number of times. The child has this JVM's class
 * path, environment and choice of device.
 */
public final class ChildJvm {
  /** How often to repeat a run whose outcome may depend on chance. */
  public static final int REPEATS = Integer.getInteger("kiln.test.repeats", 2);

  private final Path folder;
  private final List<String> program = new ArrayList<>();
  private final List<String> wrapper = new ArrayList<>();
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private Path javaHome = Path.of(System.getProperty("java.home"));
  private String classPath = System.getProperty("java.class.path");
  private boolean cold;
  private boolean hasNativeAccess = true;

  /** Describes a child. Each start gets a new folder inside the given one. */
  public ChildJvm(Path folder, Class<?> main, String... arguments) {
    this.folder = folder;
    program.add(main.getName());
    program.addAll(List.of(arguments));
    environment.put("KILN_CACHE", "off");
    // Under wine a JVM may not start without it.
    if (Boolean.getBoolean("java.net.preferIPv4Stack")) {
      options.add("-Djava.net.preferIPv4Stack=true");
    }
    String device = System.getProperty("kiln.device");
    if (device != null) {
      environment.put("KILN_DEVICE", device);
    }
  }

  public ChildJvm environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public ChildJvm options(String... jvmOptions) {
    options.addAll(List.of(jvmOptions));
    return this;
  }

  public ChildJvm javaHome(Path home) {
    javaHome = home;
    return this;
  }

  public ChildJvm withoutNativeAccess() {
    hasNativeAccess = false;
    return this;
  }

  public ChildJvm classPath(String path) {
    classPath = path;
    return this;
  }

  /** Puts a command before {@code java}. It must replace itself with the rest of its arguments. */
  public ChildJvm under(String... command) {
    wrapper.addAll(List.of(command));
    return this;
  }

  /** Gives each start empty caches, so that the driver really compiles. */
  public ChildJvm coldCaches() {
    cold = true;
    return this;
  }

  /** Runs the child to its end, which must come with status 0. */
  public ChildProcess.Output run() throws IOException, InterruptedException {
    return run(0);
  }

  public ChildProcess.Output run(int status) throws IOException, InterruptedException {
    try (ChildProcess child = start()) {
      return child.awaitEnd(status);
    }
  }

  public ChildProcess start() throws IOException {
    Path own = Files.createTempDirectory(folder, "child").toAbsolutePath();
    List<String> command = new ArrayList<>(wrapper);
    command.add(javaHome.resolve("bin").resolve("java").toString());
    if (hasNativeAccess) {
      command.add("--enable-native-access=ALL-UNNAMED");
    }
    command.add("-XX:ErrorFile=" + own.resolve(ChildProcess.CRASH_REPORT));
    command.add("-XX:-CreateCoredumpOnCrash");
    // A busy machine must not add a warning to the output. A later option overrides this.
    command.add("-Dkiln.longwait.seconds=3600");
    command.addAll(options);
    command.addAll(List.of("-cp", classPath));
    command.addAll(program);
    ProcessBuilder builder = new ProcessBuilder(command);
    if (cold) {
      builder.environment().put("XDG_CACHE_HOME", own.resolve("cache").toString());
      builder.environment().put("POCL_CACHE_DIR", own.resolve("pocl").toString());
      builder.environment().put("CUDA_CACHE_PATH", own.resolve("cuda").toString());
    }
    builder.environment().putAll(environment);
    return new ChildProcess(builder, own);
  }
}
