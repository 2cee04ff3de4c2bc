package dev.kilncl.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kilncl.processor.KilnProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles probes, each as a class of its own, and keeps the first error of each that has one. */
final class Compilation {
  final Map<Probe, String> errors = new LinkedHashMap<>();
  private final Map<Path, Probe> probes = new LinkedHashMap<>();
  private final Map<Probe, String> classNames = new HashMap<>();
  private final Path folder;

  Compilation(List<Probe> all, Path folder) throws IOException {
    this.folder = folder;
    for (Probe probe : all) {
      String name = "Probe" + probes.size();
      classNames.put(probe, name);
      probes.put(Files.writeString(folder.resolve(name + ".java"), probe.source(name)), probe);
    }
    // An error of javac's own keeps Kiln from seeing any class, and one of Kiln's leaves no output.
    for (int known = -1; known < errors.size(); ) {
      known = errors.size();
      compile(
          probes.keySet().stream()
              .filter(
                  path ->
                      !errors.containsKey(probes.get(path))
                          && !Files.exists(resource(probes.get(path), ".kiln")))
              .toList());
    }
  }

  String className(Probe probe) {
    return classNames.get(probe);
  }

  Path resource(Probe probe, String ending) {
    return folder.resolve(className(probe) + ending);
  }

  private void compile(List<Path> sources) throws IOException {
    if (sources.isEmpty()) {
      return;
    }
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    List<String> options =
        new ArrayList<>(List.of("-d", folder.toString(), "-Akiln.verify", "-Xmaxerrs", "100000"));
    options.addAll(List.of("-cp", System.getProperty("java.class.path")));
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
      JavaCompiler.CompilationTask task =
          compiler.getTask(
              null, files, diagnostics, options, null, files.getJavaFileObjectsFromPaths(sources));
      task.setProcessors(List.of(new KilnProcessor()));
      task.call();
    }
    for (Diagnostic<? extends JavaFileObject> found : diagnostics.getDiagnostics()) {
      if (found.getKind() == Diagnostic.Kind.ERROR) {
        errors.putIfAbsent(
            probes.get(Path.of(found.getSource().toUri())), found.getMessage(Locale.ROOT));
      }
    }
  }
}
