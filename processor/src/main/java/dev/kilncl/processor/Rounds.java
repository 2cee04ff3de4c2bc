package dev.kilncl.processor;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.launcher.LauncherSource;
import dev.kilncl.processor.output.ClassOutput;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.SignatureReader;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/**
 * What happens during the rounds: launchers are written from signatures. Asking javac about a body
 * here would attribute its class before the launchers that it may call exist.
 */
final class Rounds {
  private final ProcessingEnvironment environment;
  private final Build build;

  /** By name, since javac makes new elements when it starts a round. */
  private final Set<String> waiting = new LinkedHashSet<>();

  Rounds(ProcessingEnvironment environment, Build build) {
    this.environment = environment;
    this.build = build;
  }

  void process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    for (TypeElement root : ElementFilter.typesIn(round.getRootElements())) {
      build.expect(root);
    }
    for (TypeElement annotation : annotations) {
      for (Element element : round.getElementsAnnotatedWith(annotation)) {
        if (element.getKind() == ElementKind.METHOD) {
          waiting.add(ElementNames.owner(element).getQualifiedName().toString());
        } else if (element.getKind() == ElementKind.PARAMETER) {
          checkIndex(element);
        }
      }
    }
    if (round.processingOver()) {
      return;
    }
    for (String name : List.copyOf(waiting)) {
      TypeElement type = environment.getElementUtils().getTypeElement(name);
      if (type != null && !SignatureReader.isUnresolved(type)) {
        waiting.remove(name);
        writeLauncher(new SignatureReader(environment, build::hold).read(type));
      }
    }
  }

  private void checkIndex(Element parameter) {
    Element method = requireNonNull(parameter.getEnclosingElement());
    if (ElementNames.annotation(method, ElementNames.KERNEL).isEmpty()) {
      build.hold(Code.STRAY_INDEX, "@Index means nothing outside a kernel", parameter);
    }
  }

  private void writeLauncher(KernelHolder holder) {
    if (!LauncherSource.seesRuntime(environment.getElementUtils())) {
      build.hold(Code.NO_RUNTIME, "The launcher needs Kiln's runtime", holder.element());
      return;
    }
    try {
      new ClassOutput(environment, holder).writeLauncher(LauncherSource.of(holder));
      build.add(holder);
    } catch (FilerException taken) {
      String text = "Another class has the name of the launcher, " + holder.launcherName();
      build.hold(Code.LAUNCHER_CLASH, text, holder.element());
    } catch (IOException e) {
      build.hold(Code.OUTPUT, "Cannot write the launcher: " + e, holder.element());
    }
  }
}
