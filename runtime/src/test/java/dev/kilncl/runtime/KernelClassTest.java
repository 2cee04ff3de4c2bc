package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KernelClassTest {
  private static final String EMPTY = "kiln-descriptor 1\n";

  @Test
  void missingResourcesAreNamedWithTheirCure() {
    assertThat(failure(Map.of())).contains("demo/Blas.kiln is missing");
    assertThat(failure(Map.of())).contains("-proc:only");
    assertThat(failure(Map.of("Blas.kiln", EMPTY))).contains("demo/Blas.cl is missing");
  }

  @Test
  void aStaleDescriptorNamesTheKernelAndTheClass() {
    assertThat(failure(Map.of("Blas.kiln", EMPTY, "Blas.cl", "")))
        .containsMatch("no kernel f\\(int\\).*Recompile demo.Blas");
  }

  private static String failure(Map<String, String> resources) {
    KernelClass kernels =
        new KernelClass("demo.Blas", "Blas", "f(int)") {
          @Override
          protected InputStream open(String name) {
            String text = resources.get(name);
            return text == null
                ? null
                : new ByteArrayInputStream(text.getBytes(StandardCharsets.US_ASCII));
          }

          @Override
          protected MethodHandles.Lookup lookup() {
            return MethodHandles.lookup();
          }

          @Override
          protected void runOnJvm(int kernel, JvmWork work) {
            throw new AssertionError("Nothing is launched");
          }
        };
    try (DeviceContext context = DeviceContext.open(Device.jvm())) {
      return assertThrows(KilnException.class, () -> kernels.on(context)).getMessage();
    }
  }
}
