package dev.kilncl.processor.signature;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Reducer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Turns the kernels that a class declares into a {@link KernelHolder}. */
public final class SignatureReader {
  /** Takes the errors in declarations. */
  public interface Errors {
    void add(Code code, String text, Element element);
  }

  private static final int MAX_INDICES = 3;

  private final ProcessingEnvironment environment;
  private final Errors errors;
  private boolean valid;

  public SignatureReader(ProcessingEnvironment environment, Errors errors) {
    this.environment = environment;
    this.errors = errors;
  }

  /** Whether a signature names a type that a later round may still generate. */
  public static boolean isUnresolved(TypeElement type) {
    return kernelsOf(type).stream()
        .flatMap(method -> Stream.concat(Stream.of(method), method.getParameters().stream()))
        .map(e -> e instanceof ExecutableElement method ? method.getReturnType() : e.asType())
        .anyMatch(used -> innermost(used).getKind() == TypeKind.ERROR);
  }

  private static List<ExecutableElement> kernelsOf(TypeElement type) {
    return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
        .filter(method -> ElementNames.annotation(method, ElementNames.KERNEL).isPresent())
        .toList();
  }

  public KernelHolder read(TypeElement type) {
    String packageName =
        environment.getElementUtils().getPackageOf(type).getQualifiedName().toString();
    String binaryName = environment.getElementUtils().getBinaryName(type).toString();
    return new KernelHolder(
        type, packageName, binaryName, kernelsOf(type).stream().map(this::read).toList());
  }

  private KernelMethod read(ExecutableElement method) {
    valid = true;
    checkModifiers(method);
    int indexCount = checkParameters(method);
    Map<String, Object> settings = settings(method);
    Reducer reducer =
        settings.get("reduce") instanceof VariableElement constant
                && !constant.getSimpleName().contentEquals("NONE")
            ? Reducer.valueOf(constant.getSimpleName().toString())
            : null;
    checkResult(method, reducer);
    KernelSpec spec =
        new KernelSpec(
            ElementNames.id(method, environment),
            method.getSimpleName().toString(),
            ElementNames.signature(method, environment.getTypeUtils()),
            indexCount,
            reducer,
            Objects.equals(settings.get("fastMath"), true),
            !Objects.equals(settings.get("checked"), false));
    return new KernelMethod(method, spec, valid);
  }

  private static Map<String, Object> settings(ExecutableElement method) {
    Map<String, Object> settings = new HashMap<>();
    ElementNames.annotation(method, ElementNames.KERNEL)
        .orElseThrow()
        .getElementValues()
        .forEach((key, value) -> settings.put(key.getSimpleName().toString(), value.getValue()));
    return settings;
  }

  private void checkModifiers(ExecutableElement method) {
    String kernel = "Kernel " + ElementNames.display(method);
    if (!method.getModifiers().contains(Modifier.STATIC)) {
      refuse(Code.NOT_STATIC, kernel + " is not static", method);
    } else if (method.getModifiers().contains(Modifier.NATIVE)) {
      refuse(Code.NOT_STATIC, kernel + " is native", method);
    }
    if (method.getModifiers().contains(Modifier.SYNCHRONIZED)) {
      refuse(Code.SYNCHRONIZED, kernel + " is synchronized", method);
    }
    if (isPrivate(method)) {
      refuse(Code.HIDDEN, kernel + " is private, or in a private class", method);
    }
    if (!method.getTypeParameters().isEmpty()) {
      refuse(Code.GENERIC_OR_THROWS, kernel + " has type parameters", method);
    }
    for (TypeMirror thrown : method.getThrownTypes()) {
      if (!isSubtype(thrown, RuntimeException.class) && !isSubtype(thrown, Error.class)) {
        refuse(Code.GENERIC_OR_THROWS, kernel + " declares the checked " + thrown, method);
      }
    }
  }

  private boolean isSubtype(TypeMirror type, Class<?> supertype) {
    TypeElement element = environment.getElementUtils().getTypeElement(supertype.getName());
    return environment.getTypeUtils().isSubtype(type, element.asType());
  }

  /** Whether code elsewhere in its package cannot name the element. */
  public static boolean isPrivate(Element element) {
    return Stream.concat(Stream.of(element), ElementNames.nesting(element).stream())
        .anyMatch(part -> part.getModifiers().contains(Modifier.PRIVATE));
  }

  /** The type itself, or for an array what is left after all its brackets. */
  public static TypeMirror innermost(TypeMirror type) {
    return type.getKind() == TypeKind.ARRAY ? innermost(ElementNames.component(type)) : type;
  }

  private int checkParameters(ExecutableElement method) {
    int indexCount = 0;
    int position = 0;
    for (VariableElement parameter : method.getParameters()) {
      TypeMirror type = parameter.asType();
      String name = "'" + parameter.getSimpleName() + "'";
      if (ElementNames.annotation(parameter, ElementNames.INDEX).isEmpty()) {
        if (!isPassable(type)) {
          refuse(Code.PARAMETER_TYPE, "A kernel cannot take " + name + ", a " + type, parameter);
        }
      } else if (type.getKind() != TypeKind.INT && type.getKind() != TypeKind.LONG) {
        refuse(Code.INDICES, "Index " + name + " is a " + type, parameter);
        indexCount++;
      } else if (indexCount++ != position) {
        refuse(Code.INDICES, "Index " + name + " follows a parameter that is no index", parameter);
      } else if (indexCount > MAX_INDICES) {
        refuse(Code.INDICES, "Index " + name + " is one too many", parameter);
      }
      position++;
    }
    if (indexCount == 0) {
      refuse(Code.INDICES, "Kernel " + ElementNames.display(method) + " has no index", method);
    }
    return indexCount;
  }

  private static boolean isPassable(TypeMirror type) {
    TypeMirror element = type.getKind() == TypeKind.ARRAY ? ElementNames.component(type) : type;
    return element.getKind().isPrimitive();
  }

  private void checkResult(ExecutableElement method, @Nullable Reducer reducer) {
    TypeMirror type = method.getReturnType();
    String returns = "Kernel " + ElementNames.display(method) + " returns " + type;
    if (reducer == null) {
      if (type.getKind() != TypeKind.VOID) {
        refuse(Code.RESULT, returns + " but sets no 'reduce'", method);
      }
    } else if (!type.getKind().isPrimitive()
        || !reducer.accepts(Primitive.valueOf(type.getKind().name()))) {
      refuse(Code.RESULT, returns + ", which " + reducer + " cannot fold", method);
    }
  }

  private void refuse(Code code, String text, Element element) {
    valid = false;
    errors.add(code, text, element);
  }
}
