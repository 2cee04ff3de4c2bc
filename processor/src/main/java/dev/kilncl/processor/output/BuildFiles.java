package dev.kilncl.processor.output;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import javax.annotation.processing.Filer;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.FileObject;
import javax.tools.StandardLocation;

/** The files that the processor writes into javac's output. */
public final class BuildFiles {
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
    try (Writer out =
        filer.createSourceFile(module(elements, origin) + name, origin).openWriter()) {
      out.write(source);
    }
  }

  /** Writes a resource of the module of {@code origin}, by its path from that module's root. */
  public void write(TypeElement origin, String path, byte[] bytes) throws IOException {
    FileObject file =
        open(
            origin,
            module -> filer.createResource(StandardLocation.CLASS_OUTPUT, module, path, origin));
    try (OutputStream out = file.openOutputStream()) {
      out.write(bytes);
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

  private interface Opening {
    FileObject in(String module) throws IOException;
  }

  /** The Filer needs a module's name where a location holds several, and refuses it elsewhere. */
  private FileObject open(TypeElement type, Opening opening) throws IOException {
    try {
      return opening.in(module(elements, type));
    } catch (FilerException singleModule) {
      return opening.in("");
    }
  }

  private String packageOf(TypeElement type) {
    return elements.getPackageOf(type).getQualifiedName().toString();
  }

  /** What the Filer wants before a name in a named module. */
  public static String module(Elements elements, Element element) {
    ModuleElement module = elements.getModuleOf(element);
    return module == null || module.isUnnamed() ? "" : module.getQualifiedName() + "/";
  }
}
