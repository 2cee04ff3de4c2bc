package dev.kilncl.processor;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Reporter;
import dev.kilncl.processor.frontend.LocalKernels;
import dev.kilncl.processor.ir.Unit;
import dev.kilncl.processor.output.BuildFiles;
import dev.kilncl.processor.resolve.Library;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/**
 * Follows javac after the rounds, and holds all diagnostics until it is done. An error in a round
 * would stop javac before the bodies, and a class with errors in its Java is analysed too, with
 * trees that mean little.
 */
final class Build implements TaskListener {
  private record Held(Code code, String text, TreePath place) {}

  private final ProcessingEnvironment environment;
  private final BuildFiles files;
  private final Trees trees;
  private final Reporter reporter;
  private final Workers workers = new Workers();
  private final List<Held> held = new ArrayList<>();
  private final Map<String, TopLevelClass> classes = new LinkedHashMap<>();

  /** The classes that javac has yet to generate. It leaves some if the Java has errors. */
  private final Set<String> unfinished = new HashSet<>();

  /** False under {@code -proc:only}. */
  private boolean analysed;

  Build(ProcessingEnvironment environment, BuildFiles files) {
    this.environment = environment;
    this.files = files;
    this.trees = Trees.instance(environment);
    this.reporter = new Reporter(trees);
  }

  void listen() {
    JavacTask.instance(environment).addTaskListener(this);
  }

  void expect(TypeElement topLevel) {
    if (trees.getTree(topLevel) != null) {
      unfinished.add(name(topLevel));
    }
  }

  /** The top-level class around an element, which is then one that Kiln compiles. */
  TopLevelClass classOf(Element element) {
    TypeElement topLevel = ElementNames.topLevel(element);
    return classes.computeIfAbsent(
        name(topLevel), unused -> new TopLevelClass(environment, files, reporter, topLevel));
  }

  /** Keeps an error in a declaration, which is reported even beside errors in the Java. */
  void hold(Code code, String text, Element element) {
    TreePath place = trees.getPath(element);
    if (place != null) {
      classOf(element);
      held.add(new Held(code, text, place));
    }
  }

  @Override
  public void finished(TaskEvent event) {
    TypeElement type = event.getTypeElement();
    if (event.getKind() == TaskEvent.Kind.COMPILATION) {
      finish();
    } else if (type != null && event.getKind() == TaskEvent.Kind.GENERATE) {
      unfinished.remove(name(type));
    } else if (type != null && event.getKind() == TaskEvent.Kind.ANALYZE) {
      analysed = true;
      for (Element kernel : LocalKernels.find(trees, event.getCompilationUnit(), type)) {
        hold(
            Code.HIDDEN,
            "Kernel " + kernel.getSimpleName() + " is in a local or anonymous class",
            kernel);
      }
      TopLevelClass analysedClass = classes.get(name(type));
      if (analysedClass != null) {
        DeepStack.run(analysedClass::translate);
        analysedClass.compileAlone(workers);
      }
    }
  }

  private void finish() {
    if (unfinished.isEmpty()) {
      workers.finish();
    } else {
      workers.abandon();
    }
    held.forEach(error -> reporter.report(error.code(), error.text(), error.place()));
    if (!analysed || classes.isEmpty()) {
      return;
    }
    if (unfinished.isEmpty()) {
      Map<String, Unit> units = new HashMap<>();
      classes.forEach((name, type) -> type.unit().ifPresent(unit -> units.put(name, unit)));
      Library library = new Library(units, files::findUnit);
      // The library asks javac for stored units, so this thread leaves javac alone meanwhile.
      classes.values().forEach(type -> type.compile(library, workers));
      workers.finish();
      DeepStack.run(() -> classes.values().forEach(TopLevelClass::collect));
      if (!reporter.hasErrors()) {
        classes.values().forEach(TopLevelClass::write);
      }
    }
    if (!unfinished.isEmpty() || reporter.hasErrors()) {
      classes.values().forEach(TopLevelClass::discard);
    }
  }

  private static String name(TypeElement type) {
    return type.getQualifiedName().toString();
  }
}
