package dev.kilncl.processor.signature;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Reducer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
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
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Turns the kernels that a class declares into a {@link KernelHolder}. */
public final class SignatureReader {
  private static final int USUAL_DEPTH = 64;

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
        .anyMatch(used -> isUnresolved(used, new HashSet<>()));
  }

  private static boolean isUnresolved(TypeMirror type, Set<TypeElement> seen) {
    TypeMirror element = innermost(type);
    return element.getKind() == TypeKind.ERROR
        || (element.getKind() == TypeKind.DECLARED
            && seen.add(ElementNames.declaration(element))
            && ElementNames.declaration(element).getRecordComponents().stream()
                .anyMatch(part -> isUnresolved(part.asType(), seen)));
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
    boolean isCompact =
        packageName.isEmpty()
            && environment
                    .getElementUtils()
                    .getTypeElement(ElementNames.topLevel(type).getQualifiedName())
                == null;
    Map<Boolean, List<KernelMethod>> arePrograms =
        kernelsOf(type).stream()
            .map(this::read)
            .collect(Collectors.partitioningBy(each -> isProgram(each.element())));
    return new KernelHolder(
        type,
        packageName,
        binaryName,
        isCompact,
        requireNonNull(arePrograms.get(false)),
        requireNonNull(arePrograms.get(true)));
  }

  private static boolean isProgram(ExecutableElement method) {
    return GroupSetting.sizes(settings(method)).isEmpty()
        && !GroupSetting.takesWorkItem(method)
        && method.getParameters().stream()
            .noneMatch(each -> ElementNames.annotation(each, ElementNames.INDEX).isPresent());
  }

  private KernelMethod read(ExecutableElement method) {
    valid = true;
    checkModifiers(method);
    Map<String, Object> settings = settings(method);
    List<Integer> group = GroupSetting.sizes(settings);
    boolean isGroup = !group.isEmpty() || GroupSetting.takesWorkItem(method);
    boolean isProgram = isProgram(method);
    int indexCount = isProgram ? 0 : checkParameters(method, isGroup);
    Reducer reducer =
        settings.get("reduce") instanceof VariableElement constant
                && !constant.getSimpleName().contentEquals("NONE")
            ? Reducer.valueOf(constant.getSimpleName().toString())
            : null;
    String combine = settings.get("combine") instanceof String name ? name : "";
    String combiner =
        combine.isEmpty() || isGroup || isProgram ? null : combiner(method, combine, reducer);
    if (isGroup) {
      GroupSetting.problem(method, group, reducer != null || !combine.isEmpty())
          .ifPresent(
              text ->
                  refuse(
                      Code.GROUP, "Kernel " + ElementNames.display(method) + " " + text, method));
    } else if (isProgram) {
      checkProgram(method, reducer != null || !combine.isEmpty());
    } else if (combine.isEmpty()) {
      checkResult(method, reducer);
    }
    KernelSpec spec =
        new KernelSpec(
            ElementNames.id(method, environment),
            method.getSimpleName().toString(),
            ElementNames.signature(method, environment.getTypeUtils()),
            indexCount,
            group,
            reducer,
            combiner,
            Objects.equals(settings.get("fastMath"), true),
            !Objects.equals(settings.get("checked"), false),
            depth(method, settings),
            suppresses(method, "kiln:race"),
            suppresses(method, "kiln:atomic"),
            false,
            null);
    return new KernelMethod(method, spec, combine, valid);
  }

  /** It may take and return anything that its launcher can name. */
  private void checkProgram(ExecutableElement method, boolean folds) {
    if (folds) {
      refuse(Code.INDICES, "Kernel " + ElementNames.display(method) + " has no index", method);
    }
    Stream.concat(
            Stream.of(method.getReturnType()), method.getParameters().stream().map(Element::asType))
        .map(SignatureReader::innermost)
        .filter(
            type ->
                type.getKind() == TypeKind.DECLARED && isPrivate(ElementNames.declaration(type)))
        .forEach(type -> refuse(Code.HIDDEN, "The type " + type + " is private", method));
  }

  private int depth(ExecutableElement method, Map<String, ?> settings) {
    int depth = settings.get("depth") instanceof Integer given ? given : USUAL_DEPTH;
    if (depth < 1) {
      refuse(
          Code.DEPTH,
          "Kernel " + ElementNames.display(method) + " has a depth of " + depth,
          method);
    }
    return depth;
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
      if (!ElementNames.isUnchecked(thrown, environment)) {
        refuse(Code.GENERIC_OR_THROWS, kernel + " declares the checked " + thrown, method);
      }
    }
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

  private int checkParameters(ExecutableElement method, boolean isGroup) {
    int indexCount = 0;
    int position = 0;
    for (VariableElement parameter : method.getParameters()) {
      TypeMirror type = parameter.asType();
      String name = "'" + parameter.getSimpleName() + "'";
      boolean isIndex = ElementNames.annotation(parameter, ElementNames.INDEX).isPresent();
      if (isGroup && (isIndex || (position == 0 && ElementNames.isWorkItem(type)))) {
        indexCount += isIndex ? 1 : 0;
      } else if (!isIndex) {
        checkType(
            type, Code.PARAMETER_TYPE, "A kernel cannot take " + name + ", a " + type, parameter);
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
    return indexCount;
  }

  private void checkType(TypeMirror type, Code code, String text, Element place) {
    String obstacle =
        code == Code.RESULT ? ValueTypes.ofResult(type) : ValueTypes.ofParameter(type);
    TypeMirror element = innermost(type);
    if (obstacle != null) {
      refuse(code, text + (code == Code.RESULT ? "" : obstacle), place);
    } else if (element.getKind() == TypeKind.DECLARED
        && isPrivate(ElementNames.declaration(element))) {
      refuse(Code.HIDDEN, "The type " + element + " is private", place);
    }
  }

  /** Finds the method that {@code combine} names. */
  private @Nullable String combiner(
      ExecutableElement kernel, String name, @Nullable Reducer reducer) {
    TypeMirror type = kernel.getReturnType();
    checkType(
        type,
        Code.RESULT,
        "Kernel "
            + ElementNames.display(kernel)
            + " returns "
            + type
            + ", which 'combine' cannot fold",
        kernel);
    Types types = environment.getTypeUtils();
    Optional<ExecutableElement> found =
        ElementFilter.methodsIn(ElementNames.owner(kernel).getEnclosedElements()).stream()
            .filter(
                method ->
                    method.getSimpleName().contentEquals(name)
                        && method.getModifiers().contains(Modifier.STATIC)
                        && !method.getModifiers().contains(Modifier.PRIVATE))
            .filter(
                method ->
                    method.getParameters().size() == 2
                        && types.isSameType(method.getReturnType(), type)
                        && method.getParameters().stream()
                            .allMatch(p -> types.isSameType(p.asType(), type)))
            .filter(
                method ->
                    method.getThrownTypes().stream()
                        .allMatch(t -> ElementNames.isUnchecked(t, environment)))
            .findFirst();
    if (reducer != null) {
      refuse(Code.COMBINE, "This kernel sets both 'reduce' and 'combine'", kernel);
    } else if (found.isEmpty() && valid) {
      refuse(
          Code.COMBINE,
          "There is no method "
              + name
              + " that folds two of "
              + type
              + ", is static and not private, and declares no checked exception",
          kernel);
    }
    return found.map(method -> ElementNames.id(method, environment)).orElse(null);
  }

  private static boolean suppresses(ExecutableElement method, String key) {
    return Stream.concat(Stream.of(method), ElementNames.nesting(method).stream())
        .map(element -> element.getAnnotation(SuppressWarnings.class))
        .anyMatch(suppressed -> suppressed != null && List.of(suppressed.value()).contains(key));
  }

  private void checkResult(ExecutableElement method, @Nullable Reducer reducer) {
    TypeMirror type = method.getReturnType();
    String returns = "Kernel " + ElementNames.display(method) + " returns " + type;
    if (reducer == null) {
      if (type.getKind() != TypeKind.VOID) {
        refuse(Code.RESULT, returns + " but sets neither 'reduce' nor 'combine'", method);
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
