package dev.kilncl.processor;

import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Unit;
import dev.kilncl.processor.resolve.Library;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes the kernels of one class through the pipeline. It holds none of javac's objects. */
final class CompileJob {
  private final String className;
  private final List<KernelSpec> kernels;
  private final Options options;
  private Pipeline.@Nullable Result result;
  private boolean needsOtherClasses;

  CompileJob(String className, List<KernelSpec> kernels, Options options) {
    this.options = options;
    this.className = className;
    this.kernels = kernels;
  }

  /**
   * Compiles with nothing but the kernels' own top-level class, and so can run while javac goes on.
   * Leaves no result if they reach further.
   */
  void runAlone(String unitName, Unit unit) {
    run(new Library(Map.of(unitName, unit), this::giveUp));
    if (needsOtherClasses) {
      result = null;
    }
  }

  private Optional<Unit> giveUp(String otherClass) {
    needsOtherClasses = true;
    throw new IllegalStateException(otherClass + " is not known yet");
  }

  /** Compiles, unless there is a result already. */
  void run(Library library) {
    if (result == null) {
      result = Pipeline.run(library, className, kernels, options);
    }
  }

  Pipeline.Result result() {
    return Objects.requireNonNull(result);
  }
}
