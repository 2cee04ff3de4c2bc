package dev.kilncl.processor.output;

import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.tools.FileObject;
import javax.tools.StandardLocation;

/** The files that belong to a class with kernels. */
public final class ClassOutput {
  private static final String SOURCE = ".cl";
  private static final String DESCRIPTOR = ".kiln";

  private final Filer filer;
  private final KernelHolder holder;
  private final String packageName;

  public ClassOutput(ProcessingEnvironment environment, KernelHolder holder) {
    this.filer = environment.getFiler();
    this.holder = holder;
    this.packageName = holder.packageName();
  }

  /** Writes the launcher's source. Only a round may do this. */
  public void writeLauncher(String source) throws IOException {
    String name = (packageName.isEmpty() ? "" : packageName + ".") + holder.launcherName();
    try (Writer out = filer.createSourceFile(name, holder.element()).openWriter()) {
      out.write(source);
    }
  }

  public void writeKernels(String source, String descriptor) throws IOException {
    write(holder.baseName() + SOURCE, source);
    write(holder.baseName() + DESCRIPTOR, descriptor);
  }

  private void write(String name, String ascii) throws IOException {
    FileObject file = filer.createResource(StandardLocation.CLASS_OUTPUT, packageName, name);
    try (OutputStream out = file.openOutputStream()) {
      out.write(ascii.getBytes(StandardCharsets.US_ASCII));
    }
  }

  /**
   * Deletes the class file and what an earlier build compiled from it. javac has written the class
   * by the time that Kiln finds an error, and a build tool would take it to be up to date.
   */
  public void discard() throws IOException {
    delete(ElementNames.topLevel(holder.element()).getSimpleName() + ".class");
    delete(holder.baseName() + SOURCE);
    delete(holder.baseName() + DESCRIPTOR);
  }

  private void delete(String name) throws IOException {
    URI uri;
    try {
      uri = filer.getResource(StandardLocation.CLASS_OUTPUT, packageName, name).toUri();
    } catch (FileNotFoundException | NoSuchFileException absent) {
      return;
    }
    // FileObject.delete does nothing for what the Filer hands out.
    if ("file".equals(uri.getScheme())) {
      Files.deleteIfExists(Path.of(uri));
    }
  }
}
