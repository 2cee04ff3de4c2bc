package dev.kilncl.processor;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.launcher.LauncherSource;
import dev.kilncl.processor.output.BuildFiles;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.SignatureReader;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/**
 * The rounds of a compiler that is not javac: one error. Launchers need only signatures and are
 * still written, or else each use of one would be a further error, and would bury that one.
 */
final class OtherCompiler {
  private static final SignatureReader.Errors LEFT_TO_JAVAC = (code, text, element) -> {};

  private final ProcessingEnvironment environment;
  private final Set<String> written = new HashSet<>();
  private boolean refused;

  OtherCompiler(ProcessingEnvironment environment) {
    this.environment = environment;
  }

  void process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    for (TypeElement annotation : annotations) {
      for (Element element : round.getElementsAnnotatedWith(annotation)) {
        if (!refused) {
          refused = true;
          String message = Code.COMPILER.message("Kiln cannot read this compiler's trees");
          environment.getMessager().printMessage(Diagnostic.Kind.ERROR, message, element);
        }
        if (element.getKind() == ElementKind.METHOD) {
          writeLauncher(ElementNames.owner(element));
        }
      }
    }
  }

  private void writeLauncher(TypeElement type) {
    if (!written.add(type.getQualifiedName().toString())) {
      return;
    }
    try {
      KernelHolder holder = new SignatureReader(environment, LEFT_TO_JAVAC).read(type);
      String source = LauncherSource.of(holder, LEFT_TO_JAVAC);
      new BuildFiles(environment).writeSource(type, holder.launcherName(), source);
    } catch (IOException | RuntimeException e) {
      // The build has failed already, with the reason that matters.
    }
  }
}
