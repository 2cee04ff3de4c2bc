package dev.kilncl.processor;

import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Reporter;
import dev.kilncl.processor.frontend.UnitTranslator;
import dev.kilncl.processor.ir.Unit;
import dev.kilncl.processor.output.BuildFiles;
import dev.kilncl.processor.resolve.Library;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.store.StoredUnit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/** Takes the kernels and the device code of one top-level class from trees to files. */
final class TopLevelClass {
  private static final String SOURCE = ".cl";
  private static final String DESCRIPTOR = ".kiln";

  private final ProcessingEnvironment environment;
  private final BuildFiles files;
  private final Reporter reporter;
  private final TypeElement type;
  private final TreePath place;
  private final List<KernelHolder> holders = new ArrayList<>();
  private final List<CompileJob> jobs = new ArrayList<>();
  private final Map<String, String> results = new LinkedHashMap<>();
  private boolean hasDeviceCode;
  private @Nullable Unit unit;
  private String failure = "";

  TopLevelClass(
      ProcessingEnvironment environment, BuildFiles files, Reporter reporter, TypeElement type) {
    this.environment = environment;
    this.files = files;
    this.reporter = reporter;
    this.type = type;
    this.place = Trees.instance(environment).getPath(type);
  }

  void add(KernelHolder holder) {
    holders.add(holder);
    jobs.add(
        new CompileJob(
            holder.binaryName(), holder.validKernels(), Options.of(environment.getOptions())));
  }

  void addDeviceCode() {
    hasDeviceCode = true;
  }

  /** Makes the IR. javac has just analysed the class, and lowers its trees next. */
  void translate() {
    Set<String> roots =
        holders.stream()
            .flatMap(holder -> holder.validKernels().stream())
            .flatMap(kernel -> Stream.of(kernel.function(), kernel.combiner()))
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    try {
      unit = new UnitTranslator(environment, reporter, place).translate(roots);
    } catch (RuntimeException | StackOverflowError e) {
      // Errors in the Java leave trees in any state. This counts only if there were none.
      failure = Pipeline.describe(e);
    }
  }

  Optional<Unit> unit() {
    return Optional.ofNullable(unit);
  }

  /** Starts on the kernels that need no other class. */
  void compileAlone(Workers workers) {
    Unit code = unit;
    if (code != null) {
      String name = name();
      jobs.forEach(job -> workers.start(() -> job.runAlone(name, code)));
    }
  }

  /** Starts on the kernels that are left. */
  void compile(Library library, Workers workers) {
    if (unit != null) {
      jobs.forEach(job -> workers.start(() -> job.run(library)));
    }
  }

  /** Reports the problems and keeps the files' texts, once the workers have finished. */
  void collect() {
    Unit code = unit;
    if (code == null) {
      reporter.report(Code.INTERNAL, "Cannot read this class: " + failure, place);
      return;
    }
    if (hasDeviceCode) {
      results.put(StoredUnit.path(name()), StoredUnit.write(code));
      results.put(StoredUnit.headPath(name()), StoredUnit.head(code));
    }
    for (int i = 0; i < holders.size(); i++) {
      KernelHolder holder = holders.get(i);
      Pipeline.Result result = jobs.get(i).result();
      result.problems().forEach(problem -> reporter.report(problem, place));
      result.notes().forEach(note -> reporter.note(note.text(), note.position(), place));
      results.put(path(holder, SOURCE), result.source());
      results.put(path(holder, DESCRIPTOR), result.descriptor());
    }
  }

  /** Writes the results. The Filer cannot delete what it wrote, so this waits for all classes. */
  void write() {
    results.forEach((path, text) -> update(() -> files.write(type, path, text)));
  }

  /**
   * Deletes the class file and what was compiled from it. javac has written the class by the time
   * that Kiln finds an error, and a build tool would take it to be up to date.
   */
  void discard() {
    List<String> paths =
        new ArrayList<>(List.of(files.beside(type, type.getSimpleName() + ".class")));
    holders.forEach(
        holder -> paths.addAll(List.of(path(holder, SOURCE), path(holder, DESCRIPTOR))));
    paths.addAll(List.of(StoredUnit.path(name()), StoredUnit.headPath(name())));
    update(
        () -> {
          for (String path : paths) {
            files.delete(type, path);
          }
        });
  }

  private String path(KernelHolder holder, String extension) {
    return files.beside(type, holder.baseName() + extension);
  }

  private String name() {
    return type.getQualifiedName().toString();
  }

  private interface Update {
    void run() throws IOException;
  }

  private void update(Update update) {
    try {
      update.run();
    } catch (IOException | IllegalArgumentException e) {
      // javac throws the second where a folder has the file's name.
      reporter.report(Code.OUTPUT, "Cannot update the class output: " + e, place);
    }
  }
}
