package dev.kilncl.processor;

import com.google.auto.service.AutoService;
import dev.kilncl.processor.output.BuildFiles;
import dev.kilncl.processor.signature.ElementNames;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/** Compiles {@code @Kernel} methods to OpenCL C, and writes their launchers. */
@AutoService(Processor.class)
public final class KilnProcessor extends AbstractProcessor {

  private BiConsumer<Set<? extends TypeElement>, RoundEnvironment> rounds =
      (annotations, round) -> {};

  /** For javac's service loader. */
  public KilnProcessor() {}

  @Override
  public Set<String> getSupportedAnnotationTypes() {
    return Set.of(ElementNames.KERNEL, ElementNames.INDEX, ElementNames.DEVICE_CODE);
  }

  @Override
  public Set<String> getSupportedOptions() {
    return Options.NAMES;
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    super.init(environment);
    Options.of(environment.getOptions())
        .error()
        .ifPresent(text -> environment.getMessager().printMessage(Diagnostic.Kind.ERROR, text));
    Optional<ProcessingEnvironment> javac = JavacEnvironment.behind(environment);
    rounds =
        javac.isPresent() ? follow(javac.get())::process : new OtherCompiler(environment)::process;
  }

  private Rounds follow(ProcessingEnvironment javac) {
    // A tool wraps the environment to learn which files each source gave rise to.
    BuildFiles files = new BuildFiles(processingEnv);
    Build build = new Build(javac, files);
    build.listen();
    return new Rounds(javac, files, build);
  }

  @Override
  @SuppressWarnings("DoNotClaimAnnotations") // Unclaimed ones fail -Xlint:all -Werror.
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    rounds.accept(annotations, round);
    return true;
  }
}
