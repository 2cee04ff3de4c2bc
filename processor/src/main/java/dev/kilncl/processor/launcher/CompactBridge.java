package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.WildcardTypeName;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.SignatureReader;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/**
 * Lets a launcher reach into a compact source file, whose classes it cannot name (JLS 8.1.8). It
 * calls methods through constant handles, and takes the file's records and enums as any.
 */
final class CompactBridge {
  private CompactBridge() {}

  /** Whether a type is, or is an array of, one that the launcher cannot name. */
  static boolean hides(KernelHolder holder, TypeMirror type) {
    TypeMirror element = SignatureReader.innermost(type);
    return holder.isCompact()
        && element.getKind() == TypeKind.DECLARED
        && ElementNames.topLevel(ElementNames.declaration(element))
            .equals(ElementNames.topLevel(holder.element()));
  }

  /** What the launcher writes for a type in a kernel's signature. */
  static TypeName name(KernelHolder holder, TypeMirror type) {
    if (!hides(holder, type)) {
      return TypeName.get(type);
    } else if (type.getKind() == TypeKind.ARRAY) {
      return ArrayTypeName.of(name(holder, ElementNames.component(type)));
    }
    return switch (ElementNames.declaration(type).getKind()) {
      case RECORD -> ClassName.get(Record.class);
      case ENUM ->
          ParameterizedTypeName.get(
              ClassName.get(Enum.class), WildcardTypeName.subtypeOf(Object.class));
      default -> ClassName.OBJECT;
    };
  }

  /** Adds a static method with some name, that calls the holder's method with some id. */
  static void forward(
      KernelHolder holder,
      String id,
      List<TypeMirror> parameters,
      TypeMirror result,
      TypeSpec.Builder type,
      String name) {
    int open = id.indexOf('(');
    FieldSpec handle =
        FieldSpec.builder(
                MethodHandle.class, name, Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
            .initializer(
                "find($T.lookup(), $S, $S, $S)",
                MethodHandles.class,
                holder.binaryName(),
                id.substring(id.indexOf('#') + 1, open),
                id.substring(open))
            .build();
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(name)
            .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
            .returns(name(holder, result));
    List<String> arguments = new ArrayList<>();
    for (TypeMirror parameter : parameters) {
      arguments.add("argument" + arguments.size());
      method.addParameter(name(holder, parameter), arguments.get(arguments.size() - 1));
    }
    CodeBlock call = CodeBlock.of("$N.invoke($L)", handle, String.join(", ", arguments));
    method
        .beginControlFlow("try")
        .addStatement(
            result.getKind() == TypeKind.VOID
                ? call
                : CodeBlock.of("return ($T) $L", name(holder, result), call))
        .nextControlFlow("catch ($T | $T e)", RuntimeException.class, Error.class)
        .addStatement("throw e")
        .nextControlFlow("catch ($T checked)", Throwable.class)
        .addStatement("throw new $T(checked)", UndeclaredThrowableException.class)
        .endControlFlow();
    type.addField(handle).addMethod(method.build());
  }
}
