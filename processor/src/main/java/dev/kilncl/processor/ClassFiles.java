package dev.kilncl.processor;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.output.BuildFiles;
import dev.kilncl.processor.read.ClassFinder;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import javax.annotation.processing.Filer;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.FileObject;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** Gets class files from javac: those that it has just written, and those of its libraries. */
final class ClassFiles implements ClassFinder {
  /** When IntelliJ forks javac, its other process saves each class file a moment later. */
  private static final Duration SAVING = Duration.ofSeconds(10);

  private static final Duration POLL = Duration.ofMillis(20);
  private static final String EXTENSION = ".class";

  private record Generated(String module, URI source) {}

  private final Filer filer;
  private final Elements elements;
  private final Map<String, Generated> generated = new HashMap<>();
  private @Nullable Instant deadline;

  ClassFiles(ProcessingEnvironment environment) {
    this.filer = environment.getFiler();
    this.elements = environment.getElementUtils();
  }

  /** Notes a class that javac has written, and returns its internal name. */
  String add(TypeElement type, JavaFileObject source) {
    String name = elements.getBinaryName(type).toString().replace('.', '/');
    // A module's declaration is generated as a class that is in no package.
    if (!name.endsWith("module-info")) {
      generated.put(name, new Generated(module(type), source.toUri()));
    }
    return name;
  }

  /** Copies those of some written classes that can be read by now. */
  OwnClassFiles copy(List<String> names) {
    Map<String, byte[]> files = new HashMap<>();
    for (String name : names) {
      try {
        files.put(name, written(name, requireNonNull(generated.get(name))));
      } catch (IOException notSavedYet) {
        // Whatever needs it is compiled when javac ends.
      }
    }
    return new OwnClassFiles(files);
  }

  @Override
  public byte @Nullable [] find(String name) throws IOException {
    Generated own = generated.get(name);
    if (own != null) {
      return written(name, own);
    }
    byte[] bytes = read(StandardLocation.CLASS_PATH, "", name);
    if (bytes != null) {
      return bytes;
    }
    String owner = name.substring(0, Math.max(0, name.lastIndexOf('/'))).replace('/', '.');
    for (PackageElement candidate : elements.getAllPackageElements(owner)) {
      // A module that is compiled in part has its other classes in its output.
      for (StandardLocation place :
          List.of(
              StandardLocation.PATCH_MODULE_PATH,
              StandardLocation.MODULE_PATH,
              StandardLocation.CLASS_OUTPUT)) {
        bytes = bytes == null ? read(place, module(candidate), name) : bytes;
      }
    }
    return bytes;
  }

  private byte[] written(String name, Generated own) throws IOException {
    byte[] bytes =
        hasOutputFolder(own.module())
            ? read(StandardLocation.CLASS_OUTPUT, own.module(), name)
            : beside(own.source(), name);
    if (bytes == null) {
      throw new IOException("javac has compiled it, but the tool that runs javac has not saved it");
    }
    return bytes;
  }

  @Override
  public boolean awaitWriter(String name) {
    if (!generated.containsKey(name)) {
      return false;
    }
    deadline = deadline == null ? Instant.now().plus(SAVING) : deadline;
    LockSupport.parkNanos(POLL.toNanos());
    return Instant.now().isBefore(deadline);
  }

  /** Without {@code -d}, javac drops the folders from the path of any output. */
  private boolean hasOutputFolder(String module) {
    String probe = "kiln/probe";
    try {
      return open(StandardLocation.CLASS_OUTPUT, module, probe).toUri().toString().endsWith(probe);
    } catch (IOException onlyServesWhatExists) {
      return true;
    }
  }

  /** Where javac writes a class without {@code -d}. */
  private static byte[] beside(URI source, String name) throws IOException {
    String file = name.substring(name.lastIndexOf('/') + 1) + EXTENSION;
    Path path =
        "file".equals(source.getScheme()) ? Path.of(source).resolveSibling(file) : Path.of(file);
    return Files.readAllBytes(path);
  }

  private byte @Nullable [] read(StandardLocation place, String module, String name) {
    try (InputStream in = open(place, module, name + EXTENSION).openInputStream()) {
      return in.readAllBytes();
    } catch (IOException | RuntimeException notThere) {
      // javac has several ways to say that a location is not in use.
      return null;
    }
  }

  /** The Filer needs a module's name where a location holds several, and refuses it elsewhere. */
  private FileObject open(StandardLocation place, String module, String path) throws IOException {
    try {
      return filer.getResource(place, module, path);
    } catch (FilerException singleModule) {
      return filer.getResource(place, "", path);
    }
  }

  private String module(Element element) {
    return BuildFiles.module(elements, element);
  }
}
