package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.source.SourceClass;
import dev.kilncl.processor.source.SourceMap;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The classes that a compilation can see, each parsed once. */
final class ClassPath {
  private final ClassFinder finder;
  private final SourceMap sources;
  private final Map<String, ClassFile> classes = new HashMap<>();
  private final Map<String, String> failures = new HashMap<>();

  ClassPath(ClassFinder finder, SourceMap sources) {
    this.finder = finder;
    this.sources = sources;
  }

  /** Finds a class that the code at {@code use} needs, or refuses that code. */
  ClassFile get(String name, Position use) {
    ClassFile known = classes.get(name);
    if (known != null) {
      return known;
    } else if (!failures.containsKey(name)) {
      try {
        ClassFile loaded = load(name);
        classes.put(name, loaded);
        return loaded;
      } catch (IOException e) {
        failures.put(name, String.valueOf(e.getMessage()));
      }
    }
    String text = "Cannot read the class file of " + ClassFile.binaryName(name);
    throw new Refusal(Code.LIBRARY, text + ": " + failures.get(name), use);
  }

  void define(ClassFile made) {
    classes.putIfAbsent(made.node.name, made);
  }

  private ClassFile load(String name) throws IOException {
    while (true) {
      try {
        return parse(name);
      } catch (IOException e) {
        if (!finder.awaitWriter(name)) {
          throw e;
        }
      }
    }
  }

  private ClassFile parse(String name) throws IOException {
    SourceClass source = sources.find(ClassFile.binaryName(name));
    byte[] jdks = source == null ? fromJdk(name) : null;
    byte[] bytes = jdks != null ? jdks : finder.find(name);
    if (bytes == null) {
      throw new IOException("it is not among the libraries that javac was given");
    }
    ClassFile file;
    try {
      file = new ClassFile(bytes, jdks != null, source, List.of());
    } catch (RuntimeException e) {
      throw new IOException("it is damaged, or holds something of a later Java", e);
    }
    if (!name.equals(file.node.name)) {
      throw new IOException("it holds another class");
    }
    return file;
  }

  /** javac may see only the JDK's signatures, but it runs on one that has the code. */
  private static byte @Nullable [] fromJdk(String name) throws IOException {
    if (ClassFile.binaryName(name).startsWith(StandIns.PACKAGE)) {
      return StandIns.read(name);
    }
    String owner = ClassFile.binaryName(name.substring(0, Math.max(0, name.lastIndexOf('/'))));
    for (Module module : ModuleLayer.boot().modules()) {
      ClassLoader loader = module.getClassLoader();
      if ((loader == null || loader == ClassLoader.getPlatformClassLoader())
          && module.getPackages().contains(owner)) {
        try (InputStream in = module.getResourceAsStream(name + ".class")) {
          return in == null ? null : in.readAllBytes();
        }
      }
    }
    return null;
  }
}
