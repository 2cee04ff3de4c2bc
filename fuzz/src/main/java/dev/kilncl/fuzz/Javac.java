package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.RandomKernel;
import dev.kilncl.processor.KilnProcessor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles generated source with Kiln, inside this JVM. */
final class Javac {
  private Javac() {}

  /** Returns the errors and warnings, of which there should be none. */
  static List<String> compile(String source, Path folder) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new IllegalStateException("This Java has no compiler: use a JDK.");
    }
    Path file = Files.writeString(folder.resolve(RandomKernel.CLASS + ".java"), source);
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    List<String> options =
        List.of(
            "-d",
            folder.toString(),
            "-cp",
            System.getProperty("java.class.path"),
            "-encoding",
            "UTF-8",
            "-Akiln.verify",
            "-Xlint:-divzero");
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8)) {
      JavaCompiler.CompilationTask task =
          compiler.getTask(null, files, diagnostics, options, null, files.getJavaFileObjects(file));
      task.setProcessors(List.of(new KilnProcessor()));
      boolean succeeded = task.call();
      List<String> problems =
          diagnostics.getDiagnostics().stream()
              .filter(d -> d.getKind() != Diagnostic.Kind.NOTE)
              .map(
                  d ->
                      d.getKind()
                          + " in line "
                          + d.getLineNumber()
                          + ", column "
                          + d.getColumnNumber()
                          + ": "
                          + d.getMessage(Locale.ROOT))
              .toList();
      return succeeded || !problems.isEmpty()
          ? problems
          : List.of("javac failed without a message");
    }
  }
}
