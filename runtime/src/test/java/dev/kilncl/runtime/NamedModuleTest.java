package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.kernel.Kernel;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records of a module that opens nothing, with the runtime on the module path. */
class NamedModuleTest {
  private static final String MAIN =
      """
      package demo;

      import dev.kilncl.runtime.*;
      import dev.kilncl.runtime.launch.*;
      import java.io.*;
      import java.lang.invoke.MethodHandles;

      public class Main {
        public record Plain(int n) {}
        public record Masked(int n) { public int n() { return 0; } }
        private record Secret(Plain plain) {}

        static final KernelClass KERNELS = new KernelClass("demo.Main", "Main") {
          protected InputStream open(String name) {
            return new ByteArrayInputStream("kiln-descriptor 1".getBytes());
          }
          protected MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
          protected void runOnJvm(int kernel, JvmWork work) {}
        };

        public static void main(String[] arguments) {
          try (var context = DeviceContext.open()) {
            copy(context, new Plain[] {new Plain(1)});
            copy(context, new Masked[] {new Masked(2)});
            copy(context, new Secret[] {new Secret(new Plain(3))});
            KERNELS.on(context);
            copy(context, new Masked[] {new Masked(2)});
            copy(context, new Secret[] {new Secret(new Plain(3))});
          }
        }

        static void copy(DeviceContext context, Record[] values) {
          try {
            System.out.println(context.upload(values).get(0));
          } catch (KilnException e) {
            System.out.println(e.getMessage().contains("opens demo to dev.kilncl.runtime") ? "cure" : e);
          }
        }
      }
      """;

  @TempDir private Path folder;

  @Test
  void aLauncherLendsItsAccess() throws Exception {
    StringJoiner path = new StringJoiner(File.pathSeparator);
    for (Class<?> type :
        new Class<?>[] {Device.class, Kernel.class, org.jocl.CL.class, com.sun.jna.Native.class}) {
      path.add(
          Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    Path module =
        Files.writeString(
            folder.resolve("module-info.java"),
            "module demo { requires dev.kilncl.runtime; exports demo; }");
    Path main = Files.writeString(folder.resolve("Main.java"), MAIN);
    String classes = folder.resolve("classes").toString();
    String[] options = {"-p", path.toString(), "-d", classes, module.toString(), main.toString()};
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, options))
        .isEqualTo(0);

    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-Dkiln.device=opencl",
                "-p",
                path.add(classes).toString(),
                "-m",
                "demo/demo.Main")
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    assertWithMessage(Files.readString(err))
        .that(Files.readAllLines(out))
        .containsExactly("Plain[n=1]", "cure", "cure", "Masked[n=2]", "Secret[plain=Plain[n=3]]")
        .inOrder();
  }
}
