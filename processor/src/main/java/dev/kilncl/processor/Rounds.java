package dev.kilncl.processor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.source.util.Trees;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.launcher.LauncherSource;
import dev.kilncl.processor.launcher.StampSource;
import dev.kilncl.processor.output.BuildFiles;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.SignatureReader;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
  private final BuildFiles files;
  private final Build build;

  /** By name, since javac may make new elements when it starts a round. */
  private final Map<String, TypeElement> waiting = new LinkedHashMap<>();

  private final Set<String> stamped = new HashSet<>();

  Rounds(ProcessingEnvironment environment, BuildFiles files, Build build) {
    this.environment = environment;
    this.files = files;
    this.build = build;
  }

  void process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    for (TypeElement root : ElementFilter.typesIn(round.getRootElements())) {
      build.expect(root);
    }
    for (TypeElement annotation : annotations) {
      for (Element element : round.getElementsAnnotatedWith(annotation)) {
        if (element.getKind() == ElementKind.METHOD) {
          TypeElement owner = ElementNames.owner(element);
          waiting.put(owner.getQualifiedName().toString(), owner);
        } else if (element instanceof TypeElement) {
          addStamp(ElementNames.topLevel(element));
        } else if (element.getKind() == ElementKind.PARAMETER) {
          checkIndex(element);
        }
      }
    }
    if (round.processingOver()) {
      return;
    }
    for (String name : List.copyOf(waiting.keySet())) {
      // The class of a compact source file cannot be looked up.
      TypeElement type =
          requireNonNullElse(environment.getElementUtils().getTypeElement(name), waiting.get(name));
      if (!SignatureReader.isUnresolved(type)) {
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
    build.expectKernels(holder);
    if (!LauncherSource.seesRuntime(environment.getElementUtils(), holder)) {
      build.hold(Code.NO_RUNTIME, "The launcher needs Kiln's runtime", holder.element());
      return;
    }
    if (write(
        holder.element(), holder.launcherName(), () -> LauncherSource.of(holder, build::hold))) {
      build.expectLauncher(holder);
    }
  }

  private void addStamp(TypeElement topLevel) {
    if (stamped.add(topLevel.getQualifiedName().toString())) {
      write(topLevel, StampSource.name(topLevel), () -> StampSource.of(topLevel, source(topLevel)));
    }
  }

  private CharSequence source(TypeElement type) throws IOException {
    return Trees.instance(environment)
        .getPath(type)
        .getCompilationUnit()
        .getSourceFile()
        .getCharContent(true);
  }

  private interface Source {
    String text() throws IOException;
  }

  private boolean write(TypeElement origin, String name, Source source) {
    try {
      files.writeSource(origin, name, source.text());
      return true;
    } catch (FilerException taken) {
      build.hold(
          Code.LAUNCHER_CLASH, "Another class has the name of the generated " + name, origin);
    } catch (IOException e) {
      build.hold(Code.OUTPUT, "Cannot write " + name + ": " + e, origin);
    }
    return false;
  }
}
