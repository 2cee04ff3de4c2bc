package dev.kilncl.processor.launcher;

import static java.util.Objects.requireNonNull;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;

/**
 * Writes the stamp of a top-level class with {@code @DeviceCode}: a constant, as visible as the
 * class, that changes with its source. Build tools recompile dependants only when an API changes,
 * but a kernel holds a copy of the bodies.
 *
 * <p>Even then Gradle recompiles only the classes that name what changed, and a kernel does not
 * name its helpers' helpers. So the stamp is an annotation with source retention: class files do
 * not show who uses one, and Gradle recompiles all.
 */
public final class StampSource {
  private StampSource() {}

  public static String name(TypeElement type) {
    return type.getSimpleName() + "_KilnStamp";
  }

  public static String of(TypeElement type, String sourceHash) {
    PackageElement owner = (PackageElement) requireNonNull(type.getEnclosingElement());
    JavaFile file = new JavaFile(owner.getQualifiedName().toString());
    file.reserve(name(type));
    String visibility = type.getModifiers().contains(Modifier.PUBLIC) ? "public " : "";
    return file.javadoc(
            "Makes build tools recompile the kernels that use {@code "
                + type.getSimpleName()
                + "}.",
            List.of("@hidden"))
        .suppressWarnings()
        .line(
            "@" + file.type(Retention.class) + "(" + file.type(RetentionPolicy.class) + ".SOURCE)")
        .line("@" + file.type(Target.class) + "({})")
        .begin(visibility + "@interface " + name(type))
        .javadoc("A hash of the source file.", List.of())
        .line(file.type(String.class) + " SOURCE_HASH = \"" + sourceHash + "\";")
        .end()
        .text();
  }
}
