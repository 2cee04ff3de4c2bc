package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Family;
import dev.kilncl.fuzz.generate.RandomKernel;
import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The child JVM. It reads batches from standard input, as a family, a seed and a count, and answers
 * on standard output. Kernels run here because a wrong one can crash or hang its process.
 */
final class Worker {
  /** Starts every answer, to tell it from what a driver prints. */
  static final String MARK = "@fuzz ";

  /** The kinds of answer. Each is followed by one word of Base64. */
  enum Answer {
    /** The device's name. */
    READY,
    /** The counts of the batch's next kernel. */
    PASSED,
    /** What is wrong with the batch's next kernel. */
    FAILED,
    /** The end of a batch, with what cut it short, if anything did. */
    DONE
  }

  private Worker() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Path scratch = Path.of(args[0]);
    Device best = Device.best();
    Device eager = best.isOpenCl() ? EagerDriver.around(best) : best;
    answer(Answer.READY, best.name());
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] words = line.split(" ", -1);
      Batch batch =
          new Batch(Family.valueOf(words[0]), Long.parseLong(words[1]), Integer.parseInt(words[2]));
      String problem;
      try {
        Device device = batch.compilesEveryVersion() ? eager : best;
        problem = run(batch, device, Files.createTempDirectory(scratch, "batch"));
      } catch (ReflectiveOperationException | RuntimeException | LinkageError | AssertionError e) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        problem = trace.toString();
      }
      answer(Answer.DONE, problem);
    }
  }

  private static String run(Batch batch, Device device, Path folder)
      throws IOException, ReflectiveOperationException {
    List<RandomKernel> kernels = batch.kernels();
    List<String> problems = Javac.compile(RandomKernel.source(kernels), folder);
    if (!problems.isEmpty()) {
      return String.join("\n", problems);
    }
    String descriptor = Files.readString(folder.resolve(RandomKernel.CLASS + ".kiln"));
    URL[] path = {folder.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, Worker.class.getClassLoader());
        DeviceContext context = DeviceContext.open(device);
        DeviceContext jvm = DeviceContext.open(Device.jvm())) {
      loader.setDefaultAssertionStatus(batch.enablesAssertions());
      Class<?> holder = loader.loadClass(RandomKernel.CLASS);
      if (!verifies(holder)) {
        if (batch.count() == 1) {
          Counts counts = new Counts();
          counts.add(Count.UNVERIFIABLE);
          answer(Answer.PASSED, counts.encode());
        }
        return "";
      }
      Class<?> launchers = loader.loadClass(RandomKernel.CLASS + "Launcher");
      Object launcher = Reflection.call(launchers, "on", null, context);
      Object reference = Reflection.call(launchers, "on", null, jvm);
      for (RandomKernel kernel : kernels) {
        Counts counts = new Counts();
        String difference =
            batch.family() == Family.PROGRAM
                ? new ProgramTrial(context, kernel, holder, launcher, counts).run()
                : run(
                    context,
                    new Subject(kernel, holder, launcher, descriptor),
                    new Subject(kernel, holder, reference, descriptor),
                    counts);
        answer(
            difference == null ? Answer.PASSED : Answer.FAILED,
            difference == null ? counts.encode() : difference);
      }
    }
    return "";
  }

  /** Takes the kernel on the device, and on the JVM device. */
  private static @Nullable String run(
      DeviceContext context, Subject subject, Subject onJvm, Counts counts) {
    RandomKernel.Group group = subject.kernel.group();
    Oracle oracle = group == null ? new IndexOracle(subject) : new GroupOracle(onJvm, group);
    Trial trial = new Trial(context, subject, oracle, counts);
    String lack = subject.versions.lack(context.device());
    return lack == null ? trial.run() : trial.expectRefusal(lack);
  }

  /** javac 17 writes bad jumps for some switch expressions in conditions, with or without Kiln. */
  private static boolean verifies(Class<?> holder) {
    try {
      return holder.getDeclaredMethods().length > 0;
    } catch (VerifyError e) {
      return false;
    }
  }

  private static void answer(Answer kind, String text) {
    String word = Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    System.out.println(MARK + kind + " " + word);
    System.out.flush();
  }
}
