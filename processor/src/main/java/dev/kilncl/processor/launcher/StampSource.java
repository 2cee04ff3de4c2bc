package dev.kilncl.processor.launcher;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.TypeSpec;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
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

  public static String of(TypeElement type, CharSequence source) {
    TypeSpec.Builder stamp =
        TypeSpec.annotationBuilder(name(type))
            .addJavadoc(
                "Makes build tools recompile the kernels that use {@code $N}.\n",
                type.getSimpleName())
            .addJavadoc("\n@hidden\n")
            .addAnnotation(JavaSource.suppressWarnings())
            .addAnnotation(
                AnnotationSpec.builder(Retention.class)
                    .addMember("value", "$T.SOURCE", RetentionPolicy.class)
                    .build())
            .addAnnotation(AnnotationSpec.builder(Target.class).addMember("value", "{}").build())
            .addField(
                FieldSpec.builder(
                        String.class,
                        "SOURCE_HASH",
                        Modifier.PUBLIC,
                        Modifier.STATIC,
                        Modifier.FINAL)
                    .addJavadoc("A hash of the source file.\n")
                    .initializer("$S", hash(source.toString().replaceAll("\r\n?", "\n")))
                    .build());
    if (type.getModifiers().contains(Modifier.PUBLIC)) {
      stamp.addModifiers(Modifier.PUBLIC);
    }
    PackageElement owner = (PackageElement) requireNonNull(type.getEnclosingElement());
    return JavaSource.of(owner.getQualifiedName().toString(), stamp.build());
  }

  /** The first 128 bits of a text's SHA-256, in hex. */
  private static String hash(String text) {
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
      return HexFormat.of().formatHex(digest, 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
