package dev.kilncl.processor;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Reporter;
import dev.kilncl.processor.output.BuildFiles;
import dev.kilncl.processor.read.Library;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.source.KernelFinder;
import dev.kilncl.processor.source.SourceMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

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
  private final SourceMap sources;
  private final ClassFiles classFiles;
  private final List<Held> held = new ArrayList<>();

  /** The errors that count only if the Java has none. */
  private final List<Held> ifValid = new ArrayList<>();

  private final Map<String, TopLevelClass> classes = new LinkedHashMap<>();

  /** The classes that javac has yet to generate. It leaves some if the Java has errors. */
  private final Set<String> unfinished = new HashSet<>();

  /** The binary names of the classes whose kernels the rounds have seen. */
  private final Set<String> holders = new HashSet<>();

  /** Kiln's own classes, which hold no kernel and which none calls. */
  private final Set<String> launchers = new HashSet<>();

  /** The class with kernels that javac is writing, and its files so far. */
  private @Nullable TopLevelClass writing;

  private final List<String> written = new ArrayList<>();
  private final Workers workers = new Workers();

  /** False under {@code -proc:only}. */
  private boolean analysed;

  Build(ProcessingEnvironment environment, BuildFiles files) {
    this.environment = environment;
    this.files = files;
    this.trees = Trees.instance(environment);
    this.reporter = new Reporter(trees);
    this.sources = new SourceMap(environment);
    this.classFiles = new ClassFiles(environment);
  }

  void listen() {
    JavacTask.instance(environment).addTaskListener(this);
  }

  void expect(TypeElement topLevel) {
    if (trees.getTree(topLevel) != null) {
      unfinished.add(name(topLevel));
    }
  }

  void expectKernels(KernelHolder holder) {
    holders.add(holder.binaryName());
  }

  void expectLauncher(KernelHolder holder) {
    String prefix = holder.packageName().isEmpty() ? "" : holder.packageName() + ".";
    launchers.add(prefix + holder.launcherName());
    classOf(holder.element()).add(holder);
  }

  /** The top-level class around an element, which is then one that Kiln compiles. */
  private TopLevelClass classOf(Element element) {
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
      if (!holders.isEmpty()) {
        String file = classFiles.add(type, event.getSourceFile());
        startWritten(classes.get(name(ElementNames.topLevel(type))));
        if (writing != null) {
          written.add(file);
        }
      }
    } else if (type != null && event.getKind() == TaskEvent.Kind.ANALYZE) {
      analysed = true;
      startWritten(null);
      TreePath file = new TreePath(event.getCompilationUnit());
      for (Tree declaration : event.getCompilationUnit().getTypeDecls()) {
        if (declaration instanceof ClassTree tree
            && tree.getSimpleName().equals(type.getSimpleName())
            && !launchers.contains(name(type))) {
          study(new TreePath(file, tree));
        }
      }
    }
  }

  /** javac writes the files of a top-level class together, so it is done with the one before. */
  private void startWritten(@Nullable TopLevelClass next) {
    if (writing != null && writing != next) {
      writing.start(classFiles.copy(written), sources, workers);
      written.clear();
    }
    writing = next;
  }

  /** Looks at a class that javac has just analysed, and lowers next. */
  private void study(TreePath type) {
    for (Element kernel : KernelFinder.find(trees, type)) {
      TypeElement owner = ElementNames.owner(kernel);
      String name = "Kernel " + kernel.getSimpleName();
      if (ElementNames.nesting(owner).stream().anyMatch(Build::isLocal)) {
        hold(Code.HIDDEN, name + " is in a local or anonymous class", kernel);
      } else if (!holders.contains(environment.getElementUtils().getBinaryName(owner).toString())) {
        ifValid.add(new Held(Code.UNPROCESSED, name + " has no launcher", trees.getPath(kernel)));
        classOf(kernel);
      }
    }
    if (!holders.isEmpty()) {
      try {
        sources.add(type);
      } catch (IOException | RuntimeException e) {
        // Errors in the Java leave trees in any state. This counts only if there were none.
        ifValid.add(new Held(Code.INTERNAL, "Cannot read this class's source: " + e, type));
      }
    }
  }

  private static boolean isLocal(TypeElement type) {
    return type.getNestingKind() == NestingKind.LOCAL
        || type.getNestingKind() == NestingKind.ANONYMOUS;
  }

  private void finish() {
    held.forEach(error -> reporter.report(error.code(), error.text(), error.place()));
    if (!analysed || classes.isEmpty()) {
      return;
    }
    if (unfinished.isEmpty()) {
      ifValid.forEach(error -> reporter.report(error.code(), error.text(), error.place()));
      Library library = new Library(classFiles, sources, reporter);
      classes.values().forEach(type -> type.compile(library, workers));
      // The library asks javac for class files, so this thread leaves javac alone meanwhile.
      workers.await();
      classes.values().forEach(TopLevelClass::collect);
      if (!reporter.hasErrors()) {
        classes.values().forEach(TopLevelClass::write);
      }
    } else {
      workers.cancel();
      workers.await();
    }
    if (!unfinished.isEmpty() || reporter.hasErrors()) {
      classes.values().forEach(TopLevelClass::discard);
    }
  }

  private static String name(TypeElement type) {
    return type.getQualifiedName().toString();
  }
}
