package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Sources in a folder, built as a strict user would: javac finds the processor on its path. */
final class Project {
  record Outcome(boolean succeeded, List<Diagnostic<? extends JavaFileObject>> diagnostics) {
    List<String> codes() {
      return diagnostics.stream().map(Snippets::code).toList();
    }

    void assertClean() {
      assertWithMessage("diagnostics").that(diagnostics).isEmpty();
      assertWithMessage("success").that(succeeded).isTrue();
    }
  }

  private final Path folder;
  private final Path sources;
  private final Path classes;
  private final Path generated;
  private final List<Path> libraries = new ArrayList<>(Libraries.RUNTIME);

  Project(Path folder) throws IOException {
    this.folder = folder;
    this.sources = Files.createDirectories(folder.resolve("src/main/java"));
    this.classes = Files.createDirectories(folder.resolve("target/classes"));
    this.generated = Files.createDirectories(folder.resolve("target/generated"));
  }

  Path classes() {
    return classes;
  }

  Path generated() {
    return generated;
  }

  /** Puts a folder or a jar on the class path, or on the module path if this is a module. */
  void use(Path library) {
    libraries.add(library);
  }

  /** Packs the class output, always into the same file. */
  Path jar() throws IOException {
    Path jar = folder.resolve("target/library.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, String> output : outputs().entrySet()) {
        out.putNextEntry(new JarEntry(output.getKey()));
        out.write(output.getValue().getBytes(ISO_8859_1));
      }
    }
    return jar;
  }

  void write(String name, String source) throws IOException {
    write(name, source, UTF_8);
  }

  void write(String name, String source, Charset charset) throws IOException {
    Path file = sources.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, source, charset);
  }

  /** Compiles with this JVM's javac. */
  Outcome compile(String... moreOptions) throws IOException {
    return compile(files -> files, task -> {}, moreOptions);
  }

  /** Compiles as a tool that embeds javac does, with a file manager and a set-up of its own. */
  Outcome compile(
      UnaryOperator<JavaFileManager> wrap,
      Consumer<JavaCompiler.CompilationTask> setUp,
      String... moreOptions)
      throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    List<String> options = options();
    options.addAll(List.of(moreOptions));
    try (StandardJavaFileManager files = javac.getStandardFileManager(diagnostics, null, UTF_8)) {
      var units = files.getJavaFileObjectsFromPaths(filesIn(sources));
      var task = javac.getTask(null, wrap.apply(files), diagnostics, options, null, units);
      setUp.accept(task);
      boolean succeeded = task.call();
      return new Outcome(succeeded, diagnostics.getDiagnostics());
    }
  }

  /** Compiles with the {@code javac} command of a JDK. */
  Command.Result compileWith(Path jdk) throws IOException {
    return compileWith(jdk, List.of("-encoding", "UTF-8"));
  }

  Command.Result compileWith(Path jdk, List<String> moreOptions) throws IOException {
    List<String> command = new ArrayList<>(List.of(jdk.resolve("bin/javac").toString()));
    command.addAll(moreOptions);
    command.addAll(options());
    filesIn(sources).forEach(file -> command.add(file.toString()));
    return Command.run(folder, command);
  }

  /** Runs a class, or {@code module/class}, on the JVM device, and returns what it printed. */
  String run(Path jdk, String main) throws IOException {
    return run(jdk, main, List.of("-Dkiln.device=jvm"));
  }

  String run(Path jdk, String main, List<String> options) throws IOException {
    String path = classes + File.pathSeparator + Libraries.join(libraries);
    List<String> command = new ArrayList<>(List.of(jdk.resolve("bin/java").toString()));
    command.addAll(options);
    command.addAll(isModule() ? List.of("-p", path, "-m", main) : List.of("-cp", path, main));
    Command.Result result = Command.run(folder, command);
    assertWithMessage("%s", result.output()).that(result.status()).isEqualTo(0);
    return result.output().strip();
  }

  /** The class output by relative name, with each byte as one character. */
  Map<String, String> outputs() throws IOException {
    return contents(classes);
  }

  /** All that the processor wrote, in the form of {@link #outputs}. */
  Map<String, String> generatedFiles() throws IOException {
    Map<String, String> files = outputs();
    files.keySet().removeIf(name -> name.endsWith(".class"));
    files.putAll(contents(generated));
    return files;
  }

  private static Map<String, String> contents(Path root) throws IOException {
    Map<String, String> outputs = new TreeMap<>();
    for (Path file : filesIn(root)) {
      String name = root.relativize(file).toString().replace(File.separatorChar, '/');
      outputs.put(name, Files.readString(file, ISO_8859_1));
    }
    return outputs;
  }

  private List<String> options() {
    List<String> options = new ArrayList<>(List.of("-Xlint:all", "-Werror"));
    if (Files.exists(classes.resolve("module-info.class"))) {
      // A module sees its old output, so javac warns of each class that any processor makes again.
      options.add("-Xlint:-processing");
    }
    options.addAll(List.of("-d", classes.toString(), "-s", generated.toString()));
    options.addAll(List.of("-processorpath", Libraries.join(Libraries.PROCESSOR)));
    String runtime = Libraries.join(libraries);
    // Without -cp, javac would take the tests' class path.
    options.addAll(
        isModule() ? List.of("-p", runtime, "-cp", generated.toString()) : List.of("-cp", runtime));
    return options;
  }

  private boolean isModule() {
    return Files.exists(sources.resolve("module-info.java"));
  }

  private static List<Path> filesIn(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
