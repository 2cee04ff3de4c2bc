package dev.kilncl.runtime;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * Finds the runtime's dependencies for {@code java -jar}: beside the jar, or in a Maven repository.
 */
final class Dependencies {
  private Dependencies() {}

  /** Returns a loader of the runtime with them, or null unless its jar is the whole class path. */
  static @Nullable ClassLoader loader() throws IOException {
    String classPath = System.getProperty("java.class.path", "");
    if (Dependencies.class.getClassLoader() != ClassLoader.getSystemClassLoader()
        || !new File(classPath).isFile()) {
      return null;
    }
    Path jar = Path.of(classPath);
    String places;
    try (JarFile file = new JarFile(jar.toFile())) {
      Manifest manifest = file.getManifest();
      places = manifest == null ? null : manifest.getMainAttributes().getValue("Kiln-Dependencies");
    }
    if (places == null) {
      return null;
    }
    List<URL> urls = new ArrayList<>(List.of(jar.toUri().toURL()));
    for (String place : places.split(" ", -1)) {
      urls.add(jar.toAbsolutePath().resolveSibling(place).normalize().toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
