package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import javax.annotation.processing.Filer;
import javax.annotation.processing.Messager;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * javac as IntelliJ's builder runs it: the processor, its environment and its Filer are proxies,
 * and class files reach the disk a moment after javac has written them. Gradle wraps with plain
 * classes.
 */
final class WrappedJavacTest {
  @TempDir private Path folder;

  /** The elements that each generated file was said to come from. */
  private final Map<String, String> origins = new HashMap<>();

  private final List<CompletableFuture<?>> saving = new ArrayList<>();

  @ParameterizedTest
  @EnumSource
  void kernelsReachALibraryAndRun(LibraryBuild.Form form) throws IOException {
    LibraryBuild build = new LibraryBuild(folder, form);
    build.compileLibrary(LibraryBuild.LIBRARY);

    compile(build.app(), this::proxied).assertClean();

    assertThat(build.run(Command.THIS_JDK)).isEqualTo(LibraryBuild.PRINTS);
  }

  @Test
  void toolLearnsTheOriginOfEachFileThroughSeveralWrappers() throws IOException {
    Project project = new Project(folder);
    project.write("demo/Fill.java", Sources.VALID_FILL);

    compile(project, javac -> new Delegating(proxied(new Delegating(javac))) {}).assertClean();

    assertThat(origins)
        .containsExactly(
            "demo.FillLauncher", "[demo.Fill]",
            "demo/Fill.cl", "[demo.Fill]",
            "demo/Fill.kiln", "[demo.Fill]");
  }

  @Test
  void kernelErrorIsAtItsLine() throws IOException {
    Project project = new Project(folder);
    project.write("demo/Fill.java", Sources.fill("System.nanoTime();"));

    Project.Outcome outcome = compile(project, this::proxied);

    assertThat(outcome.succeeded()).isFalse();
    assertThat(outcome.codes()).containsExactly("KILN019");
    assertThat(outcome.diagnostics().get(0).getLineNumber()).isEqualTo(Sources.FILL_LINE);
  }

  private Project.Outcome compile(Project project, UnaryOperator<ProcessingEnvironment> wrap)
      throws IOException {
    Processor kiln = new KilnProcessor();
    Processor wrapped =
        proxy(
            Processor.class,
            (method, arguments) ->
                method.getName().equals("init")
                    ? method.invoke(kiln, wrap.apply((ProcessingEnvironment) arguments[0]))
                    : method.invoke(kiln, arguments));
    Project.Outcome outcome =
        project.compile(LateFiles::new, task -> task.setProcessors(List.of(wrapped)));
    saving.forEach(CompletableFuture::join);
    return outcome;
  }

  private static void save(URI file, byte[] bytes) {
    try {
      Files.createDirectories(Path.of(file).getParent());
      Files.write(Path.of(file), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ProcessingEnvironment proxied(ProcessingEnvironment inner) {
    Filer filer =
        proxy(
            Filer.class,
            (method, arguments) -> {
              if (arguments[arguments.length - 1] instanceof Element[] elements) {
                origins.put(arguments[arguments.length - 2].toString(), Arrays.toString(elements));
              }
              return method.invoke(inner.getFiler(), arguments);
            });
    return (ProcessingEnvironment)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ProcessingEnvironment.class},
            (proxy, method, arguments) ->
                method.getName().equals("getFiler") ? filer : method.invoke(inner, arguments));
  }

  private interface Call {
    Object make(Method method, Object[] arguments) throws ReflectiveOperationException;
  }

  private <T> T proxy(Class<T> type, Call call) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                return call.make(method, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  private final class LateFiles extends ForwardingJavaFileManager<JavaFileManager> {
    LateFiles(JavaFileManager files) {
      super(files);
    }

    @Override
    public FileObject getFileForInput(Location place, String owner, String name)
        throws IOException {
      FileObject file = super.getFileForInput(place, owner, name);
      if (file == null) {
        throw new FileNotFoundException(name);
      }
      return file;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location place, String name, JavaFileObject.Kind kind, FileObject sibling)
        throws IOException {
      JavaFileObject file = super.getJavaFileForOutput(place, name, kind, sibling);
      if (kind != JavaFileObject.Kind.CLASS) {
        return file;
      }
      return new ForwardingJavaFileObject<>(file) {
        @Override
        public OutputStream openOutputStream() {
          return new ByteArrayOutputStream() {
            @Override
            public void close() {
              Executor later = CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS);
              saving.add(CompletableFuture.runAsync(() -> save(toUri(), toByteArray()), later));
            }
          };
        }
      };
    }
  }

  private static class Delegating implements ProcessingEnvironment {
    private final ProcessingEnvironment inner;

    Delegating(ProcessingEnvironment inner) {
      this.inner = inner;
    }

    @Override
    public Map<String, String> getOptions() {
      return inner.getOptions();
    }

    @Override
    public Messager getMessager() {
      return inner.getMessager();
    }

    @Override
    public Filer getFiler() {
      return inner.getFiler();
    }

    @Override
    public Elements getElementUtils() {
      return inner.getElementUtils();
    }

    @Override
    public Types getTypeUtils() {
      return inner.getTypeUtils();
    }

    @Override
    public SourceVersion getSourceVersion() {
      return inner.getSourceVersion();
    }

    @Override
    public Locale getLocale() {
      return inner.getLocale();
    }
  }
}
