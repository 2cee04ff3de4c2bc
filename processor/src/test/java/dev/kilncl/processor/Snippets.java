package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertWithMessage;
import static com.google.testing.compile.CompilationSubject.assertThat;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;

/** Compiles pieces of source in memory, in the package {@code demo}. */
final class Snippets {
  /** Without a line break, so that a snippet's lines keep their numbers. */
  private static final String HEADER = "package demo; import dev.kilncl.kernel.*; ";

  private static final Pattern FIRST_CLASS =
      Pattern.compile("(?:class|interface|enum|record) (\\w+)");
  private static final Pattern MARK = Pattern.compile("// (KILN\\d{3}|javac)$");
  private static final Pattern CODE = Pattern.compile("\\[(KILN\\d{3})] ");

  private Snippets() {}

  static Compiler javac() {
    return Compiler.javac().withClasspath(Libraries.RUNTIME.stream().map(Path::toFile).toList());
  }

  /** Makes a file that is named after the snippet's first class. */
  static JavaFileObject file(String snippet) {
    Matcher name = FIRST_CLASS.matcher(snippet);
    assertWithMessage("a class in %s", snippet).that(name.find()).isTrue();
    return JavaFileObjects.forSourceString("demo." + name.group(1), HEADER + snippet);
  }

  static Compilation compile(String... snippets) {
    return javac()
        .withProcessors(new KilnProcessor())
        .compile(List.of(snippets).stream().map(Snippets::file).toList());
  }

  /** Asserts that the errors are exactly those marked {@code // KILN019} or {@code // javac}. */
  static Compilation assertMarkedErrors(String snippet) {
    Compilation compilation = compile(snippet);
    assertMarked(snippet, compilation.errors());
    assertThat(compilation).failed();
    return compilation;
  }

  private static void assertMarked(String snippet, List<? extends Diagnostic<?>> reported) {
    List<String> marked = new ArrayList<>();
    List<String> lines = snippet.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      Matcher mark = MARK.matcher(lines.get(i));
      if (mark.find()) {
        marked.add(mark.group(1) + " at line " + (i + 1));
      }
    }
    assertWithMessage("marked lines").that(marked).isNotEmpty();
    assertWithMessage("%s", reported)
        .that(reported.stream().map(d -> code(d) + " at line " + d.getLineNumber()))
        .containsExactlyElementsIn(marked);
  }

  /** The code of one of Kiln's diagnostics, or "javac". */
  static String code(Diagnostic<?> diagnostic) {
    Matcher code = CODE.matcher(diagnostic.getMessage(Locale.ROOT));
    return code.lookingAt() ? code.group(1) : "javac";
  }

  static String resource(Compilation compilation, String name) {
    return generated(compilation, StandardLocation.CLASS_OUTPUT, name);
  }

  static String generated(Compilation compilation, StandardLocation location, String name) {
    assertThat(compilation).succeededWithoutWarnings();
    JavaFileObject file = compilation.generatedFile(location, "demo", name).orElseThrow();
    try (InputStream in = file.openInputStream()) {
      return new String(in.readAllBytes(), US_ASCII);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
