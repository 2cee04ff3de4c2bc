package dev.kilncl.processor;

import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Reporter;
import dev.kilncl.processor.frontend.Unit;
import dev.kilncl.processor.frontend.UnitTranslator;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.output.ClassOutput;
import dev.kilncl.processor.signature.KernelHolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.annotation.processing.ProcessingEnvironment;
import org.jspecify.annotations.Nullable;

/** Takes the kernels of one top-level class, and of the classes in it, from trees to files. */
final class TopLevelClass {
  private final ProcessingEnvironment environment;
  private final Reporter reporter;
  private final TreePath place;
  private final List<KernelHolder> holders = new ArrayList<>();
  private @Nullable Unit unit;
  private @Nullable Throwable failure;

  TopLevelClass(ProcessingEnvironment environment, Reporter reporter, TreePath place) {
    this.environment = environment;
    this.reporter = reporter;
    this.place = place;
  }

  void add(KernelHolder holder) {
    holders.add(holder);
  }

  /** Makes the IR. javac has just analysed the class, and lowers its trees next. */
  void translate() {
    Set<String> kernels =
        holders.stream()
            .flatMap(holder -> holder.validKernels().stream())
            .map(KernelSpec::function)
            .collect(Collectors.toSet());
    try {
      unit = new UnitTranslator(environment, reporter, place).translate(kernels);
    } catch (RuntimeException | StackOverflowError e) {
      // Errors in the Java leave trees in any state. This counts only if there were none.
      failure = e;
    }
  }

  void compile() {
    if (unit == null) {
      reporter.report(Code.INTERNAL, "Cannot read this class: " + failure, place);
      return;
    }
    for (KernelHolder holder : holders) {
      Pipeline.Result result = Pipeline.run(unit, holder.binaryName(), holder.validKernels());
      result.problems().forEach(problem -> reporter.report(problem, place));
      if (!reporter.hasErrors()) {
        write(
            () ->
                new ClassOutput(environment, holder)
                    .writeKernels(result.source(), result.descriptor()));
      }
    }
  }

  /** Leaves nothing that a later build could take to be up to date. */
  void discard() {
    holders.forEach(holder -> write(new ClassOutput(environment, holder)::discard));
  }

  private interface Writing {
    void run() throws IOException;
  }

  private void write(Writing writing) {
    try {
      writing.run();
    } catch (IOException | IllegalArgumentException e) {
      // javac throws the second where a folder has the file's name.
      reporter.report(Code.OUTPUT, "Cannot update the class output: " + e, place);
    }
  }
}
