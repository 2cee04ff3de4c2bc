package dev.kilncl.processor.output;

import dev.kilncl.processor.ir.Unit;
import dev.kilncl.processor.store.StoredUnit;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.annotation.processing.Filer;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.FileObject;
import javax.tools.StandardLocation;

/** The files that the processor writes into javac's output, and reads from its libraries. */
public final class BuildFiles {
  private static final List<StandardLocation> LIBRARIES =
      List.of(
          StandardLocation.MODULE_PATH,
          StandardLocation.CLASS_PATH,
          StandardLocation.PATCH_MODULE_PATH,
          StandardLocation.CLASS_OUTPUT);

  private final Filer filer;
  private final Elements elements;

  public BuildFiles(ProcessingEnvironment environment) {
    this.filer = environment.getFiler();
    this.elements = environment.getElementUtils();
  }

  /** Writes a class in the package of {@code origin}. Only a round may do this. */
  public void writeSource(TypeElement origin, String simpleName, String source) throws IOException {
    String packageName = packageOf(origin);
    String name = (packageName.isEmpty() ? "" : packageName + ".") + simpleName;
    try (Writer out = filer.createSourceFile(module(origin) + name, origin).openWriter()) {
      out.write(source);
    }
  }

  /** Writes a resource of the module of {@code origin}, by its path from that module's root. */
  public void write(TypeElement origin, String path, String ascii) throws IOException {
    FileObject file =
        open(
            origin,
            module -> filer.createResource(StandardLocation.CLASS_OUTPUT, module, path, origin));
    try (OutputStream out = file.openOutputStream()) {
      out.write(ascii.getBytes(StandardCharsets.US_ASCII));
    }
  }

  public void delete(TypeElement origin, String path) throws IOException {
    URI uri;
    try {
      uri =
          open(origin, module -> filer.getResource(StandardLocation.CLASS_OUTPUT, module, path))
              .toUri();
    } catch (FileNotFoundException | NoSuchFileException | FilerException absentOrJustWritten) {
      return;
    }
    // FileObject.delete does nothing for what the Filer hands out.
    if ("file".equals(uri.getScheme())) {
      Files.deleteIfExists(Path.of(uri));
    }
  }

  /** The path of a file beside a class. */
  public String beside(TypeElement type, String name) {
    return packageOf(type).isEmpty() ? name : packageOf(type).replace('.', '/') + "/" + name;
  }

  /** Finds the stored unit of a class that this compilation does not compile. */
  public Optional<Unit> findUnit(String className) throws IOException {
    String path = StoredUnit.path(className);
    for (TypeElement type : elements.getAllTypeElements(className)) {
      for (StandardLocation place : LIBRARIES) {
        Optional<String> text = read(type, module -> filer.getResource(place, module, path));
        if (text.isPresent()) {
          return Optional.of(StoredUnit.read(text.get()));
        }
      }
    }
    return Optional.empty();
  }

  private Optional<String> read(TypeElement type, Opening opening) {
    try (InputStream in = open(type, opening).openInputStream()) {
      return Optional.of(new String(in.readAllBytes(), StandardCharsets.US_ASCII));
    } catch (IOException | RuntimeException notThere) {
      // javac has several ways to say that a location is not in use.
      return Optional.empty();
    }
  }

  private interface Opening {
    FileObject in(String module) throws IOException;
  }

  /** The Filer needs a module's name where a location holds several, and refuses it elsewhere. */
  private FileObject open(TypeElement type, Opening opening) throws IOException {
    try {
      return opening.in(module(type));
    } catch (FilerException singleModule) {
      return opening.in("");
    }
  }

  private String packageOf(TypeElement type) {
    return elements.getPackageOf(type).getQualifiedName().toString();
  }

  /** What the Filer wants before a name in a named module. */
  private String module(TypeElement type) {
    ModuleElement module = elements.getModuleOf(type);
    return module == null || module.isUnnamed() ? "" : module.getQualifiedName() + "/";
  }
}
