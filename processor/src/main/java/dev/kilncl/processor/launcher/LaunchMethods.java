package dev.kilncl.processor.launcher;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelMethod;
import dev.kilncl.processor.signature.SignatureReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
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

/** Writes a launcher's methods for each kernel: for Java arrays, and for device arrays. */
final class LaunchMethods {
  private final JavaFile file;
  private final SignatureReader.Errors errors;

  /** The names and erased parameters of the methods so far. */
  private final Set<String> signatures = new HashSet<>();

  LaunchMethods(JavaFile file, SignatureReader.Errors errors) {
    this.file = file;
    this.errors = errors;
  }

  /** A kernel with errors gets methods too where it can, so that its callers have none. */
  static boolean canWrite(KernelMethod kernel) {
    ExecutableElement method = kernel.element();
    return kernel.isValid() || namedTypes(method).stream().allMatch(t -> isNameable(t, method));
  }

  static List<TypeMirror> namedTypes(ExecutableElement method) {
    List<TypeMirror> types = new ArrayList<>(List.of(method.getReturnType()));
    for (VariableElement parameter : method.getParameters()) {
      types.add(parameter.asType());
    }
    for (TypeParameterElement variable : method.getTypeParameters()) {
      types.addAll(variable.getBounds());
    }
    return types;
  }

  void write(KernelMethod kernel, int number) {
    if (canWrite(kernel)) {
      write(kernel, number, false);
      if (hasDeviceForm(kernel.element())) {
        write(kernel, number, true);
      }
    }
  }

  private void write(KernelMethod kernel, int number, boolean onDevice) {
    ExecutableElement element = kernel.element();
    Names names = new Names();
    StringJoiner parameters = new StringJoiner(", ");
    StringBuilder signature = new StringBuilder(kernel.spec().name());
    StringBuilder arguments = new StringBuilder().append(number);
    List<String> tags = new ArrayList<>();
    List<? extends VariableElement> declared = element.getParameters();
    for (int p = 0; p < declared.size(); p++) {
      TypeMirror mirror = declared.get(p).asType();
      String original = declared.get(p).getSimpleName().toString();
      String name;
      String type;
      if (p == 0 && ElementNames.isWorkItem(mirror)) {
        name = names.add("grid");
        type = file.type(RuntimeTypes.API, "Grid");
        tags.add("@param " + name + " how many work-items or groups run");
      } else if (p < kernel.spec().indexCount()) {
        name = names.add(original + "Extent");
        type = spell(mirror, onDevice);
        tags.add("@param " + name + " how many values {@code " + original + "} takes");
      } else {
        name = names.add(original);
        type = spell(mirror, onDevice);
        tags.add("@param " + name + " the kernel's {@code " + original + "}");
      }
      signature.append(' ').append(erased(type));
      boolean isVariable = element.isVarArgs() && !onDevice && p == declared.size() - 1;
      parameters.add(
          (isVariable ? type.substring(0, type.length() - 2) + "..." : type) + " " + name);
      arguments.append(", ").append(name);
    }
    if (signatures.add(signature.toString())) {
      write(kernel, onDevice, parameters.toString(), arguments.toString(), tags);
    } else if (kernel.isValid()) {
      errors.add(
          Code.LAUNCHER_CLASH,
          "Two kernels named "
              + kernel.spec().name()
              + " would have the same launcher method for device arrays",
          element);
    }
  }

  private void write(
      KernelMethod kernel,
      boolean onDevice,
      String parameters,
      String arguments,
      List<String> tags) {
    ExecutableElement element = kernel.element();
    boolean reduces = element.getReturnType().getKind() != TypeKind.VOID;
    if (reduces) {
      tags.add("@return the kernel's results, folded");
    }
    String result = file.type(element.getReturnType());
    String display = "{@code " + ElementNames.display(element) + "}";
    file.line("")
        .javadoc(
            onDevice && !reduces
                ? "Enqueues " + display + " on device arrays, and returns."
                : "Runs " + display + " for every work-item, and waits.",
            tags)
        .begin(
            (element.getModifiers().contains(Modifier.PUBLIC) ? "public " : "")
                + typeParameters(element)
                + (result + " " + kernel.spec().name() + "(" + parameters + ")"));
    if (!kernel.isValid()) {
      file.line("throw new " + file.type(UnsupportedOperationException.class) + "();");
    } else if (reduces) {
      file.line("return (" + result + ") this.kiln$launchpad.reduce(" + arguments + ");");
    } else {
      file.line("this.kiln$launchpad.run(" + arguments + ");");
    }
    file.end();
  }

  private String spell(TypeMirror type, boolean onDevice) {
    return onDevice && type.getKind() == TypeKind.ARRAY
        ? RuntimeTypes.onDevice(type, file)
        : file.type(type);
  }

  private static String erased(String type) {
    int open = type.indexOf('<');
    return open < 0 ? type : type.substring(0, open) + type.substring(type.lastIndexOf('>') + 1);
  }

  private String typeParameters(ExecutableElement method) {
    StringJoiner text = new StringJoiner(", ", "<", "> ").setEmptyValue("");
    for (TypeParameterElement variable : method.getTypeParameters()) {
      String bounds = file.types(variable.getBounds(), " & ");
      text.add(variable.getSimpleName() + (bounds.isEmpty() ? "" : " extends " + bounds));
    }
    return text.toString();
  }

  private static boolean hasDeviceForm(ExecutableElement method) {
    boolean hasArrays = false;
    for (VariableElement parameter : method.getParameters()) {
      if (parameter.asType().getKind() == TypeKind.ARRAY) {
        if (!RuntimeTypes.hasDeviceForm(parameter.asType())) {
          return false;
        }
        hasArrays = true;
      }
    }
    return hasArrays;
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
}
