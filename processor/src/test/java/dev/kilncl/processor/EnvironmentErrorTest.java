package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import com.google.testing.compile.Compilation;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.read.Library;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The errors that no source can provoke. */
final class EnvironmentErrorTest {
  private static final String VALID =
      "class Fill { @Kernel static void fill(@Index int i, int[] a) { a[i] = i; } }";

  @Test
  void crashInAPassBecomesADiagnostic() {
    KernelSpec kernel =
        new KernelSpec(
            "Fill#k(I)V",
            "k",
            "k(int)",
            1,
            List.of(),
            null,
            null,
            false,
            true,
            64,
            true,
            false,
            false,
            null);
    Library missing = null;

    CompileClass.Result result =
        CompileClass.run(missing, "Fill", "Fill", List.of(kernel), Options.of(Map.of()));

    assertThat(result.problems().stream().map(Problem::code)).containsExactly(Code.INTERNAL);
    assertThat(result.source()).isEmpty();
  }

  @Test
  void environmentThatHidesJavacsIsRefused() {
    Processor kiln = new KilnProcessor();
    Processor wrapped =
        (Processor)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Processor.class},
                (proxy, method, arguments) ->
                    method.getName().equals("init")
                        ? method.invoke(kiln, disguise(arguments[0]))
                        : method.invoke(kiln, arguments));

    Compilation compilation =
        Snippets.javac().withProcessors(wrapped).compile(Snippets.file(VALID));

    assertThat(compilation.errors().stream().map(Snippets::code))
        .containsExactly(Code.COMPILER.id());
  }

  private Object disguise(Object environment) {
    Object[] outOfSight = {environment};
    return Proxy.newProxyInstance(
        getClass().getClassLoader(),
        new Class<?>[] {ProcessingEnvironment.class},
        (proxy, method, arguments) -> method.invoke(outOfSight[0], arguments));
  }

  @Test
  void missingRuntimeIsOneError() {
    Compilation compilation =
        Snippets.javac()
            .withClasspath(List.of(Libraries.ANNOTATIONS.toFile()))
            .withProcessors(new KilnProcessor())
            .compile(Snippets.file(VALID));

    assertThat(compilation.errors().stream().map(Snippets::code))
        .containsExactly(Code.NO_RUNTIME.id());
  }

  @Test
  void moduleThatDoesNotReadTheRuntimeIsOneError(@TempDir Path folder) throws IOException {
    Project project = new Project(folder);
    project.write("module-info.java", "module demo { requires dev.kilncl.kernel; }");
    project.write("demo/Fill.java", "package demo; import dev.kilncl.kernel.*; " + VALID);

    assertThat(project.compile().codes()).containsExactly(Code.NO_RUNTIME.id());
  }

  @Test
  void outputThatCannotBeWrittenFailsTheBuild(@TempDir Path folder) throws IOException {
    Project project = new Project(folder);
    project.write("Fill.java", "import dev.kilncl.kernel.*; " + VALID);
    // Unlike permissions, a folder in the way stops root too.
    Files.createDirectories(project.classes().resolve("Fill.cl/occupied"));

    Project.Outcome outcome = project.compile();

    assertThat(outcome.succeeded()).isFalse();
    assertThat(outcome.codes().stream().distinct()).containsExactly(Code.OUTPUT.id());
    assertThat(project.outputs().keySet()).doesNotContain("Fill.class");
  }
}
