package dev.kilncl.processor;

import com.google.auto.service.AutoService;
import com.sun.source.util.JavacTask;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.signature.ElementNames;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Compiles {@code @Kernel} methods to OpenCL C, and writes their launchers. */
@AutoService(Processor.class)
public final class KilnProcessor extends AbstractProcessor {
  private static final String CHECKS = "kiln.checks";

  /** Null if the compiler is not javac. */
  private @Nullable Rounds rounds;

  /** For javac's service loader. */
  public KilnProcessor() {}

  @Override
  public Set<String> getSupportedAnnotationTypes() {
    return Set.of(ElementNames.KERNEL, ElementNames.INDEX, ElementNames.DEVICE_CODE);
  }

  @Override
  public Set<String> getSupportedOptions() {
    return Set.of(CHECKS);
  }

  static boolean reportsChecks(ProcessingEnvironment environment) {
    return !"false".equals(environment.getOptions().getOrDefault(CHECKS, "false"));
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    super.init(environment);
    try {
      JavacTask task = JavacTask.instance(environment);
      Build build = new Build(environment);
      task.addTaskListener(build);
      rounds = new Rounds(environment, build);
    } catch (IllegalArgumentException | LinkageError notJavac) {
      rounds = null;
    }
  }

  @Override
  @SuppressWarnings("DoNotClaimAnnotations") // Unclaimed ones fail -Xlint:all -Werror.
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    if (rounds != null) {
      rounds.process(annotations, round);
    } else if (!annotations.isEmpty()) {
      String message = Code.COMPILER.message("Kiln cannot read this compiler's trees");
      processingEnv.getMessager().printMessage(Diagnostic.Kind.ERROR, message);
    }
    return true;
  }
}
