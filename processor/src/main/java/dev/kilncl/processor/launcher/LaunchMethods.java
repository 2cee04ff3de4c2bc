package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.KernelMethod;
import dev.kilncl.processor.signature.SignatureReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;

/** Makes a launcher's methods for each kernel: for Java arrays, and for device arrays. */
final class LaunchMethods {
  private final KernelHolder holder;
  private final FieldSpec launchpad;
  private final SignatureReader.Errors errors;

  /** The methods so far, by their names and erased parameters. */
  private final Map<String, MethodSpec> methods = new LinkedHashMap<>();

  private LaunchMethods(KernelHolder holder, FieldSpec launchpad, SignatureReader.Errors errors) {
    this.holder = holder;
    this.launchpad = launchpad;
    this.errors = errors;
  }

  /** A kernel with errors gets methods too where it can, so that its callers have none. */
  static List<MethodSpec> of(
      KernelHolder holder, FieldSpec launchpad, SignatureReader.Errors errors) {
    LaunchMethods launcher = new LaunchMethods(holder, launchpad, errors);
    List<KernelMethod> kernels = holder.kernels();
    for (int number = 0; number < kernels.size(); number++) {
      KernelMethod kernel = kernels.get(number);
      if (kernel.isValid() || hasNameableTypes(kernel.element())) {
        launcher.add(kernel, number, false);
        if (arrays(kernel.element()).anyMatch(RuntimeTypes::hasDeviceForm)) {
          launcher.add(kernel, number, true);
        }
      }
    }
    return List.copyOf(launcher.methods.values());
  }

  private void add(KernelMethod kernel, int number, boolean onDevice) {
    MethodSpec method = method(kernel, number, onDevice);
    StringBuilder signature = new StringBuilder(method.name());
    for (ParameterSpec parameter : method.parameters()) {
      signature.append(' ').append(erasure(parameter.type()));
    }
    // Where a form mixes both kinds of array, the first of two that erase alike gets it.
    boolean isMixed = onDevice && !arrays(kernel.element()).allMatch(RuntimeTypes::hasDeviceForm);
    if (methods.putIfAbsent(signature.toString(), method) != null && kernel.isValid() && !isMixed) {
      errors.add(
          Code.LAUNCHER_CLASH,
          "Two kernels named "
              + kernel.spec().name()
              + " would have the same launcher method"
              + (onDevice ? " for device arrays" : ""),
          kernel.element());
    }
  }

  private MethodSpec method(KernelMethod kernel, int number, boolean onDevice) {
    ExecutableElement element = kernel.element();
    boolean reduces = element.getReturnType().getKind() != TypeKind.VOID;
    TypeName result = CompactBridge.name(holder, element.getReturnType());
    List<TypeVariableName> variables = new ArrayList<>();
    if (CompactBridge.hides(holder, element.getReturnType()) && kernel.isValid()) {
      // The caller, who can name the type, gets it by inference.
      variables.add(TypeVariableName.get("R", result));
      result = variables.get(0);
    }
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(kernel.spec().name())
            .addJavadoc(
                onDevice && !reduces && arrays(element).allMatch(RuntimeTypes::hasDeviceForm)
                    ? "Enqueues {@code $L} on device arrays, and returns.\n\n"
                    : "Runs {@code $L} for every work-item, and waits.\n\n",
                ElementNames.display(element))
            .addTypeVariables(variables)
            .returns(result)
            .varargs(element.isVarArgs() && !onDevice);
    if (!variables.isEmpty()) {
      method.addAnnotation(JavaSource.suppressWarnings("unchecked"));
    }
    if (element.getModifiers().contains(Modifier.PUBLIC)) {
      method.addModifiers(Modifier.PUBLIC);
    }
    for (TypeParameterElement variable : element.getTypeParameters()) {
      method.addTypeVariable(TypeVariableName.get(variable));
    }
    StringBuilder arguments = new StringBuilder().append(number);
    NameAllocator names = new NameAllocator();
    for (int p = 0; p < element.getParameters().size(); p++) {
      arguments.append(", ").append(addParameter(method, names, kernel, p, onDevice));
    }
    if (reduces) {
      method.addJavadoc("@return the kernel's results, folded\n");
    }
    if (!kernel.isValid()) {
      method.addStatement("throw new $T()", UnsupportedOperationException.class);
    } else if (reduces) {
      method.addStatement("return ($T) this.$N.reduce($L)", result, launchpad, arguments);
    } else {
      method.addStatement("this.$N.run($L)", launchpad, arguments);
    }
    return method.build();
  }

  /** Declares and documents what stands for a parameter of the kernel, and returns its name. */
  private String addParameter(
      MethodSpec.Builder method,
      NameAllocator names,
      KernelMethod kernel,
      int position,
      boolean onDevice) {
    VariableElement parameter = kernel.element().getParameters().get(position);
    TypeMirror mirror = parameter.asType();
    String original = parameter.getSimpleName().toString();
    TypeName type =
        onDevice && mirror.getKind() == TypeKind.ARRAY && RuntimeTypes.hasDeviceForm(mirror)
            ? RuntimeTypes.onDevice(holder, mirror)
            : CompactBridge.name(holder, mirror);
    String name;
    if (position == 0 && ElementNames.isWorkItem(mirror)) {
      name = names.newName("grid", position);
      type = RuntimeTypes.GRID;
      method.addJavadoc("@param $N how many work-items or groups run\n", name);
    } else if (position < kernel.spec().indexCount()) {
      name = names.newName(original + "Extent", position);
      method.addJavadoc("@param $N how many values {@code $N} takes\n", name, original);
    } else {
      name = names.newName(original, position);
      // This says little and takes time, but doclint wants it of a public method.
      if (kernel.element().getModifiers().contains(Modifier.PUBLIC)) {
        method.addJavadoc("@param $N the kernel's {@code $N}\n", name, original);
      }
    }
    method.addParameter(type, name);
    return name;
  }

  private static TypeName erasure(TypeName type) {
    if (type instanceof ArrayTypeName array) {
      return ArrayTypeName.of(erasure(array.componentType()));
    }
    if (type instanceof TypeVariableName variable) {
      return variable.bounds().isEmpty() ? ClassName.OBJECT : erasure(variable.bounds().get(0));
    }
    return type instanceof ParameterizedTypeName generic ? generic.rawType() : type;
  }

  private static boolean hasNameableTypes(ExecutableElement method) {
    List<TypeMirror> types = new ArrayList<>(List.of(method.getReturnType()));
    for (VariableElement parameter : method.getParameters()) {
      types.add(parameter.asType());
    }
    for (TypeParameterElement variable : method.getTypeParameters()) {
      types.addAll(variable.getBounds());
    }
    return types.stream().allMatch(type -> isNameable(type, method));
  }

  private static Stream<TypeMirror> arrays(ExecutableElement method) {
    return method.getParameters().stream()
        .map(VariableElement::asType)
        .filter(type -> type.getKind() == TypeKind.ARRAY);
  }

  private static boolean isNameable(TypeMirror type, ExecutableElement method) {
    return switch (type.getKind()) {
      case ARRAY -> isNameable(ElementNames.component(type), method);
      case DECLARED ->
          !SignatureReader.isPrivate(ElementNames.declaration(type))
              && isNameable(((DeclaredType) type).getEnclosingType(), method)
              && ((DeclaredType) type)
                  .getTypeArguments().stream().allMatch(t -> isNameable(t, method));
      case WILDCARD ->
          Stream.of(((WildcardType) type).getExtendsBound(), ((WildcardType) type).getSuperBound())
              .allMatch(bound -> bound == null || isNameable(bound, method));
      case TYPEVAR -> method.getTypeParameters().contains(((TypeVariable) type).asElement());
      case ERROR -> false;
      default -> true;
    };
  }
}
