package dev.kilncl.processor;

import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Reporter;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.output.BuildFiles;
import dev.kilncl.processor.read.Library;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.source.SourceMap;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;

/** Takes the kernels of one top-level class through the pipeline, and to files. */
final class TopLevelClass {
  private static final String SOURCE = ".cl";
  private static final String DESCRIPTOR = ".kiln";
  private static final String HOST_CODE = CompileClass.HOST + ".class";

  private final ProcessingEnvironment environment;
  private final BuildFiles files;
  private final Reporter reporter;
  private final TypeElement type;
  private final TreePath place;
  private final List<KernelHolder> holders = new ArrayList<>();
  private final Map<String, CompletableFuture<Optional<CompileClass.Result>>> attempts =
      new HashMap<>();
  private final List<CompletableFuture<CompileClass.Result>> jobs = new ArrayList<>();
  private final Map<String, byte[]> results = new LinkedHashMap<>();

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
  }

  /** Starts on the kernels while javac goes on, in the hope that they need no other class. */
  void start(OwnClassFiles own, SourceMap sources, Workers workers) {
    Library library = new Library(own, sources, reporter);
    for (KernelHolder holder : holders) {
      Supplier<CompileClass.Result> pipeline = pipeline(holder, library);
      attempts.put(
          holder.binaryName(),
          workers.add(
              () ->
                  Optional.of(pipeline.get())
                      .filter(result -> own.sufficed() && !result.source().isEmpty())));
    }
  }

  /** Compiles what {@link #start} has not. */
  void compile(Library library, Workers workers) {
    for (KernelHolder holder : holders) {
      Supplier<CompileClass.Result> pipeline = pipeline(holder, library);
      CompletableFuture<Optional<CompileClass.Result>> attempt = attempts.get(holder.binaryName());
      jobs.add(workers.add(attempt == null ? pipeline : () -> attempt.join().orElseGet(pipeline)));
    }
  }

  private Supplier<CompileClass.Result> pipeline(KernelHolder holder, Library library) {
    Options options = Options.of(environment.getOptions());
    String name = holder.binaryName();
    String baseName = holder.baseName();
    List<KernelSpec> kernels = holder.validKernels();
    return () -> CompileClass.run(library, name, baseName, kernels, options);
  }

  /** Reports the problems and keeps the files' texts, once the workers have finished. */
  void collect() {
    for (int i = 0; i < holders.size(); i++) {
      KernelHolder holder = holders.get(i);
      CompileClass.Result result = jobs.get(i).join();
      result.problems().forEach(problem -> reporter.report(problem, place));
      result.notes().forEach(note -> reporter.note(note.text(), note.position(), place));
      results.put(path(holder, SOURCE), result.source().getBytes(StandardCharsets.US_ASCII));
      results.put(
          path(holder, DESCRIPTOR), result.descriptor().getBytes(StandardCharsets.US_ASCII));
      if (result.hostCode().length > 0) {
        results.put(path(holder, HOST_CODE), result.hostCode());
      }
    }
  }

  /** Writes the results. The Filer cannot delete what it wrote, so this waits for all classes. */
  void write() {
    results.forEach((path, bytes) -> update(() -> files.write(type, path, bytes)));
  }

  /**
   * Deletes the class file and what was compiled from it. javac has written the class by the time
   * that Kiln finds an error, and a build tool would take it to be up to date.
   */
  void discard() {
    List<String> paths =
        new ArrayList<>(List.of(files.beside(type, type.getSimpleName() + ".class")));
    holders.forEach(
        holder ->
            paths.addAll(
                List.of(path(holder, SOURCE), path(holder, DESCRIPTOR), path(holder, HOST_CODE))));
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
