package dev.kilncl.processor.launcher;

import com.palantir.javapoet.MethodSpec;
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
    return hasDeviceForm(element)
        ? List.of(method(kernel, number, false), method(kernel, number, true))
        : List.of(method(kernel, number, false));
  }

  private static boolean hasDeviceForm(ExecutableElement method) {
    boolean hasArrays = false;
    for (VariableElement parameter : method.getParameters()) {
      if (parameter.asType().getKind() == TypeKind.ARRAY) {
        if (RuntimeTypes.onDevice(parameter.asType()).isEmpty()) {
          return false;
        }
        hasArrays = true;
      }
    }
    return hasArrays;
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
            .varargs(element.isVarArgs() && !onDevice);
    String display = "{@code " + ElementNames.display(element) + "}";
    StringBuilder javadoc =
        new StringBuilder(
            onDevice && !reduces
                ? "Enqueues " + display + " on device arrays, and returns.\n\n"
                : "Runs " + display + " for every work-item, and waits.\n\n");
    element.getTypeParameters().forEach(type -> method.addTypeVariable(TypeVariableName.get(type)));
    if (element.getModifiers().contains(Modifier.PUBLIC)) {
      method.addModifiers(Modifier.PUBLIC);
    }

    Names names = new Names();
    StringBuilder arguments = new StringBuilder();
    int position = 0;
    for (VariableElement parameter : element.getParameters()) {
      TypeMirror type = parameter.asType();
      String original = parameter.getSimpleName().toString();
      if (position == 0 && ElementNames.isWorkItem(type)) {
        String grid = names.add("grid");
        method.addParameter(RuntimeTypes.GRID, grid);
        javadoc.append("@param " + grid + " how many work-items or groups run\n");
        arguments.append("$Z.grid(" + grid + ")");
        position++;
        continue;
      }
      boolean isIndex = position++ < kernel.spec().indexCount();
      String name = names.add(isIndex ? original + "Extent" : original);
      boolean isArray = type.getKind() == TypeKind.ARRAY;
      method.addParameter(
          onDevice && isArray ? RuntimeTypes.onDevice(type).orElseThrow() : TypeName.get(type),
          name);
      javadoc.append(
          isIndex
              ? "@param " + name + " how many values {@code " + original + "} takes\n"
              : "@param " + name + " the kernel's {@code " + original + "}\n");
      String setter =
          isIndex
              ? "extent"
              : isArray ? "array" : type.getKind().isPrimitive() ? "scalar" : "value";
      arguments.append("$Z." + setter + "(" + Body.name(name) + ")");
    }
    if (reduces) {
      javadoc.append("@return the kernel's results, folded\n");
    }
    method.addJavadoc("$L", javadoc.toString());
    if (!kernel.isValid()) {
      return method.addStatement("throw new $T()", UnsupportedOperationException.class).build();
    }

    String launch = names.add("launch");
    Body body = new Body();
    body.line(
            body.type(RuntimeTypes.ONE_LAUNCH)
                + " "
                + launch
                + " = this.kiln$$launchpad.prepare("
                + number
                + ");")
        // javac takes much longer over a try with resources.
        .begin("try")
        .line(
            reduces
                ? "return (" + body.type(result) + ") " + launch + arguments + ".reduce();"
                : launch + arguments + ".run();")
        .next("finally")
        .line(launch + ".close();")
        .end();
    return method.addCode(body.build()).build();
  }
}
