package dev.kilncl.processor.launcher;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelMethod;
import dev.kilncl.processor.signature.SignatureReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;

/** Writes the launcher's methods for one kernel: for Java arrays, and for device arrays. */
final class LaunchMethods {
  private LaunchMethods() {}

  static List<MethodSpec> of(KernelMethod kernel, int number) {
    ExecutableElement element = kernel.element();
    if (!kernel.isValid() && !isNameable(element)) {
      return List.of();
    }
    List<TypeMirror> arrays =
        element.getParameters().stream()
            .map(VariableElement::asType)
            .filter(type -> type.getKind() == TypeKind.ARRAY)
            .toList();
    boolean hasDeviceForm =
        !arrays.isEmpty()
            && arrays.stream().allMatch(type -> RuntimeTypes.onDevice(type).isPresent());
    return hasDeviceForm
        ? List.of(method(kernel, number, false), method(kernel, number, true))
        : List.of(method(kernel, number, false));
  }

  private static boolean isNameable(ExecutableElement method) {
    List<TypeMirror> types = new ArrayList<>(List.of(method.getReturnType()));
    method.getParameters().forEach(parameter -> types.add(parameter.asType()));
    method.getTypeParameters().forEach(parameter -> types.addAll(parameter.getBounds()));
    return types.stream().allMatch(type -> isNameable(type, method));
  }

  private static boolean isNameable(TypeMirror type, ExecutableElement method) {
    return switch (type.getKind()) {
      case ARRAY -> isNameable(ElementNames.component(type), method);
      case DECLARED ->
          !SignatureReader.isPrivate(ElementNames.declaration(type))
              && ((DeclaredType) type)
                  .getTypeArguments().stream().allMatch(t -> isNameable(t, method));
      case WILDCARD ->
          Stream.of(((WildcardType) type).getExtendsBound(), ((WildcardType) type).getSuperBound())
              .allMatch(bound -> bound == null || isNameable(bound, method));
      case TYPEVAR -> method.getTypeParameters().contains(((TypeVariable) type).asElement());
      default -> true;
    };
  }

  private static MethodSpec method(KernelMethod kernel, int number, boolean onDevice) {
    ExecutableElement element = kernel.element();
    boolean reduces = element.getReturnType().getKind() != TypeKind.VOID;
    TypeName result = TypeName.get(element.getReturnType());
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(kernel.spec().name())
            .returns(result)
            .varargs(element.isVarArgs() && !onDevice)
            .addJavadoc(
                onDevice && !reduces
                    ? "Enqueues {@code $L} on device arrays, and returns.\n\n"
                    : "Runs {@code $L} for every work-item, and waits.\n\n",
                ElementNames.display(element));
    element.getTypeParameters().forEach(type -> method.addTypeVariable(TypeVariableName.get(type)));
    if (element.getModifiers().contains(Modifier.PUBLIC)) {
      method.addModifiers(Modifier.PUBLIC);
    }

    NameAllocator names = new NameAllocator();
    CodeBlock.Builder arguments = CodeBlock.builder();
    int position = 0;
    for (VariableElement parameter : element.getParameters()) {
      TypeMirror type = parameter.asType();
      String original = parameter.getSimpleName().toString();
      if (position == 0 && ElementNames.isWorkItem(type)) {
        String grid = names.newName("grid");
        method
            .addParameter(RuntimeTypes.GRID, grid)
            .addJavadoc("@param $L how many work-items or groups run\n", grid);
        arguments.add("$Z.grid($N)", grid);
        position++;
        continue;
      }
      boolean isIndex = position++ < kernel.spec().indexCount();
      String name = names.newName(isIndex ? original + "Extent" : original);
      boolean isArray = type.getKind() == TypeKind.ARRAY;
      method.addParameter(
          onDevice && isArray ? RuntimeTypes.onDevice(type).orElseThrow() : TypeName.get(type),
          name);
      method.addJavadoc(
          isIndex
              ? "@param $L how many values {@code $L} takes\n"
              : "@param $L the kernel's {@code $L}\n",
          name,
          original);
      String setter =
          isIndex
              ? "extent"
              : isArray ? "array" : type.getKind().isPrimitive() ? "scalar" : "value";
      arguments.add("$Z.$L($N)", setter, name);
    }
    if (reduces) {
      method.addJavadoc("@return the kernel's results, folded\n");
    }
    if (!kernel.isValid()) {
      return method.addStatement("throw new $T()", UnsupportedOperationException.class).build();
    }

    String launch = names.newName("launch");
    method.beginControlFlow(
        "try ($T $N = this.kiln$$launchpad.prepare($L))", RuntimeTypes.ONE_LAUNCH, launch, number);
    if (reduces) {
      method.addStatement("return ($T) $N$L.reduce()", result, launch, arguments.build());
    } else {
      method.addStatement("$N$L.run()", launch, arguments.build());
    }
    return method.endControlFlow().build();
  }
}
