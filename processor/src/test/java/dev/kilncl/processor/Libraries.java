package dev.kilncl.processor;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** What a user's build has on its paths. The tests' own class path holds more, such as JSpecify. */
final class Libraries {
  static final Path ANNOTATIONS = home(Kernel.class);

  static final List<Path> RUNTIME =
      List.of(
          ANNOTATIONS,
          home(DeviceContext.class),
          home(org.jocl.CL.class),
          home(com.sun.jna.Native.class));

  /** The tests run before the jar is shaded. */
  static final List<Path> PROCESSOR =
      List.of(
          home(KilnProcessor.class),
          home(com.palantir.javapoet.JavaFile.class),
          home(org.objectweb.asm.ClassReader.class),
          home(org.objectweb.asm.tree.ClassNode.class),
          home(org.objectweb.asm.tree.analysis.Frame.class),
          home(DeviceContext.class));

  private Libraries() {}

  static String join(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  static Path home(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
