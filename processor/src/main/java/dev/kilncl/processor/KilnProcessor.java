package dev.kilncl.processor;

import com.google.auto.service.AutoService;
import com.sun.source.util.JavacTask;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.signature.ElementNames;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Compiles {@code @Kernel} methods to OpenCL C, and writes their launchers. */
@AutoService(Processor.class)
public final class KilnProcessor extends AbstractProcessor {
  private @Nullable Rounds rounds;

  /** For javac's service loader. */
  public KilnProcessor() {}

  @Override
  public Set<String> getSupportedAnnotationTypes() {
    return Set.of(ElementNames.KERNEL, ElementNames.INDEX);
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  @SuppressWarnings("DoNotClaimAnnotations") // Unclaimed ones fail -Xlint:all -Werror.
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    if (rounds == null && !annotations.isEmpty()) {
      rounds = start();
    }
    if (rounds != null) {
      rounds.process(annotations, round);
    }
    return true;
  }

  private @Nullable Rounds start() {
    JavacTask task;
    try {
      task = JavacTask.instance(processingEnv);
    } catch (IllegalArgumentException | LinkageError notJavac) {
      processingEnv
          .getMessager()
          .printMessage(
              Diagnostic.Kind.ERROR,
              Code.COMPILER.message("Kiln cannot read this compiler's trees"));
      return null;
    }
    Build build = new Build(processingEnv);
    task.addTaskListener(build);
    return new Rounds(processingEnv, build);
  }
}
