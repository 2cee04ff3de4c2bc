package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import javax.lang.model.element.Modifier;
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
    TypeSpec stamp =
        TypeSpec.classBuilder(name(type))
            .addJavadoc(
                "Makes build tools recompile the kernels that use {@code $L}.\n",
                type.getSimpleName())
            .addModifiers(
                type.getModifiers().stream()
                    .filter(Modifier.PUBLIC::equals)
                    .toArray(Modifier[]::new))
            .addModifiers(Modifier.FINAL)
            .addField(
                FieldSpec.builder(
                        String.class,
                        "SOURCE_HASH",
                        Modifier.PUBLIC,
                        Modifier.STATIC,
                        Modifier.FINAL)
                    .addJavadoc("A hash of the source file.\n")
                    .initializer("$S", sourceHash)
                    .build())
            .addMethod(MethodSpec.constructorBuilder().addModifiers(Modifier.PRIVATE).build())
            .build();
    return JavaSource.print(ClassName.get(type).packageName(), stamp);
  }
}
