package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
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
import dev.kilncl.processor.signature.ValueTypes;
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

/** Makes a launcher's methods for each kernel: for Java's arrays, and for a device's. */
final class LaunchMethods {
  /** What a method takes from the device. Each form takes what those before it do. */
  private enum Form {
    NOTHING,
    ARRAYS,
    VALUES;

    boolean takes(TypeMirror type) {
      return (this != NOTHING && RuntimeTypes.hasArrayForm(type))
          || (this == VALUES && RuntimeTypes.hasValueForm(type));
    }
  }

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
    List<KernelMethod> all = Stream.concat(kernels.stream(), holder.programs().stream()).toList();
    for (int number = 0; number < all.size(); number++) {
      KernelMethod kernel = all.get(number);
      if (kernel.isValid() || hasNameableTypes(kernel.element())) {
        launcher.add(kernel, number, Form.NOTHING);
        if (arrays(kernel.element()).anyMatch(RuntimeTypes::hasArrayForm)) {
          launcher.add(kernel, number, Form.ARRAYS);
        }
        if (arrays(kernel.element()).anyMatch(RuntimeTypes::hasValueForm)) {
          launcher.add(kernel, number, Form.VALUES);
        }
      }
    }
    // After the others, which keep their names.
    for (int number = 0; number < kernels.size(); number++) {
      launcher.addInto(kernels.get(number), number);
    }
    return List.copyOf(launcher.methods.values());
  }

  private void add(KernelMethod kernel, int number, Form form) {
    boolean onDevice = form != Form.NOTHING;
    MethodSpec method = method(kernel, number, form);
    // Where a form has other arrays too, the first of two that erase alike gets it.
    boolean isMixed = onDevice && !arrays(kernel.element()).allMatch(RuntimeTypes::hasArrayForm);
    if (methods.putIfAbsent(signature(method), method) != null && kernel.isValid() && !isMixed) {
      errors.add(
          Code.LAUNCHER_CLASH,
          "Two kernels named "
              + kernel.spec().name()
              + " would have the same launcher method"
              + (onDevice ? " for device arrays" : ""),
          kernel.element());
    }
  }

  /** For a reduction whose result a device array can hold. */
  private void addInto(KernelMethod kernel, int number) {
    ExecutableElement element = kernel.element();
    if (!kernel.isValid() || !RuntimeTypes.isElement(element.getReturnType())) {
      return;
    }
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(kernel.spec().name() + "Into")
            .addJavadoc(
                "Folds the results of {@code $L} into a device array, and need not wait.\n\n",
                ElementNames.display(element));
    if (element.getModifiers().contains(Modifier.PUBLIC)) {
      method.addModifiers(Modifier.PUBLIC);
    }
    NameAllocator names = new NameAllocator();
    String result = names.newName("result", "result");
    method
        .addJavadoc("@param $N its first element gets the result\n", result)
        .addParameter(RuntimeTypes.arrayOf(holder, element.getReturnType()), result);
    StringBuilder arguments = new StringBuilder().append(number).append(", ").append(result);
    for (int p = 0; p < element.getParameters().size(); p++) {
      arguments.append(", ").append(addParameter(method, names, kernel, p, Form.VALUES));
    }
    MethodSpec built = method.addStatement("this.$N.reduceInto($L)", launchpad, arguments).build();
    methods.putIfAbsent(signature(built), built);
  }

  private static String signature(MethodSpec method) {
    StringBuilder signature = new StringBuilder(method.name());
    for (ParameterSpec parameter : method.parameters()) {
      signature.append(' ').append(erasure(parameter.type()));
    }
    return signature.toString();
  }

  private MethodSpec method(KernelMethod kernel, int number, Form form) {
    boolean onDevice = form != Form.NOTHING;
    boolean isProgram = number >= holder.kernels().size();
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
                isProgram
                    ? "Runs {@code $L}, with its parallel parts on the device.\n\n"
                    : onDevice && !reduces && arrays(element).allMatch(form::takes)
                        ? "Enqueues {@code $L} on device arrays, and returns.\n\n"
                        : "Runs {@code $L} for every work-item, and waits.\n\n",
                ElementNames.display(element))
            .addTypeVariables(variables)
            .returns(result)
            .varargs(element.isVarArgs() && !onDevice);
    if (!variables.isEmpty() || (isProgram && result instanceof ParameterizedTypeName)) {
      method.addAnnotation(JavaSource.suppressWarnings("unchecked"));
    }
    if (element.getModifiers().contains(Modifier.PUBLIC)) {
      method.addModifiers(Modifier.PUBLIC);
    }
    for (TypeParameterElement variable : element.getTypeParameters()) {
      method.addTypeVariable(TypeVariableName.get(variable));
    }
    NameAllocator names = new NameAllocator();
    List<String> given = new ArrayList<>();
    for (int p = 0; p < element.getParameters().size(); p++) {
      given.add(addParameter(method, names, kernel, p, form));
    }
    String arguments = String.join(", ", given);
    if (reduces) {
      method.addJavadoc(
          isProgram ? "@return its result\n" : "@return the kernel's results, folded\n");
    }
    if (!kernel.isValid()) {
      method.addStatement("throw new $T()", UnsupportedOperationException.class);
    } else if (isProgram) {
      method.addStatement(
          "$Lthis.$N.call($S, new $T[] {$L})",
          reduces ? CodeBlock.of("return ($T) ", result) : "",
          launchpad,
          kernel.spec().signature(),
          Object.class,
          arguments);
    } else if (reduces) {
      method.addStatement(
          "return ($T) this.$N.reduce($L, $L)", result, launchpad, number, arguments);
    } else {
      method.addStatement("this.$N.run($L, $L)", launchpad, number, arguments);
    }
    return method.build();
  }

  /** Declares and documents what stands for a parameter of the kernel, and returns its name. */
  private String addParameter(
      MethodSpec.Builder method,
      NameAllocator names,
      KernelMethod kernel,
      int position,
      Form form) {
    VariableElement parameter = kernel.element().getParameters().get(position);
    TypeMirror mirror = parameter.asType();
    String original = parameter.getSimpleName().toString();
    TypeName type =
        !form.takes(mirror)
            ? CompactBridge.name(holder, mirror)
            : RuntimeTypes.hasArrayForm(mirror)
                ? RuntimeTypes.arrayOf(holder, ElementNames.component(mirror))
                : RuntimeTypes.asValue(holder, mirror);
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

  /** The parameters that are arrays, or hold some. */
  private static Stream<TypeMirror> arrays(ExecutableElement method) {
    return method.getParameters().stream()
        .map(VariableElement::asType)
        .filter(type -> type.getKind() == TypeKind.ARRAY || ValueTypes.isNested(type));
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
