package dev.kilncl.processor.launcher;

import static java.util.Objects.requireNonNull;

import java.util.List;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;

/**
 * Writes the stamp of a top-level class with {@code @DeviceCode}: a constant, as visible as the
 * class, that changes with its source. Build tools recompile dependants only when an API changes,
 * but a kernel holds a copy of the bodies.
 */
public final class StampSource {
  private StampSource() {}

  public static String name(TypeElement type) {
    return type.getSimpleName() + "_KilnStamp";
  }

  public static String of(TypeElement type, String sourceHash) {
    PackageElement owner = (PackageElement) requireNonNull(type.getEnclosingElement());
    JavaFile file = new JavaFile(owner.getQualifiedName().toString());
    String visibility = type.getModifiers().contains(Modifier.PUBLIC) ? "public " : "";
    return file.javadoc(
            "Makes build tools recompile the kernels that use {@code "
                + type.getSimpleName()
                + "}.",
            List.of())
        .begin(visibility + "final class " + name(type))
        .javadoc("A hash of the source file.", List.of())
        .line(
            "public static final "
                + file.type(String.class)
                + " SOURCE_HASH = \""
                + sourceHash
                + "\";")
        .line("")
        .line("private " + name(type) + "() {}")
        .end()
        .text();
  }
}
