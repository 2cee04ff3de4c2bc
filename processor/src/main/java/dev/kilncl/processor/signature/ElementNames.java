package dev.kilncl.processor.signature;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Teams;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** Names for javac's elements that do not depend on the JDK or on type annotations. */
public final class ElementNames {
  public static final String KERNEL = "dev.kilncl.kernel.Kernel";
  public static final String INDEX = "dev.kilncl.kernel.Index";

  public static final String DEVICE_CODE = "dev.kilncl.kernel.DeviceCode";

  public static final String API = "dev.kilncl.kernel.";

  private ElementNames() {}

  public static boolean isWorkItem(TypeMirror type) {
    return type.getKind() == TypeKind.DECLARED
        && declaration(type).getQualifiedName().contentEquals(Teams.WORK_ITEM.name());
  }

  public static boolean isUnchecked(TypeMirror thrown, ProcessingEnvironment environment) {
    return Stream.of(RuntimeException.class, Error.class)
        .map(root -> environment.getElementUtils().getTypeElement(root.getName()).asType())
        .anyMatch(root -> environment.getTypeUtils().isSubtype(thrown, root));
  }

  /** The classes around an element, outermost first, and the element itself if it is a class. */
  public static List<TypeElement> nesting(Element element) {
    List<TypeElement> classes = new ArrayList<>();
    for (Element at = element; at != null; at = at.getEnclosingElement()) {
      if (at instanceof TypeElement type) {
        classes.add(0, type);
      }
    }
    return classes;
  }

  public static TypeElement topLevel(Element element) {
    return nesting(element).get(0);
  }

  public static TypeElement owner(Element member) {
    return (TypeElement) requireNonNull(member.getEnclosingElement());
  }

  /** Names a method as messages do: {@code Blas.saxpy}. */
  public static String display(Element member) {
    return member.getKind() == ElementKind.CONSTRUCTOR
        ? "The constructor of " + owner(member).getSimpleName()
        : owner(member).getSimpleName() + "." + member.getSimpleName();
  }

  /** Identifies a method in its class: {@code saxpy(int,float,float[],float[])}. */
  public static String signature(ExecutableElement method, Types types) {
    return method.getParameters().stream()
        .map(parameter -> erased(types.erasure(parameter.asType())))
        .collect(Collectors.joining(",", method.getSimpleName() + "(", ")"));
  }

  /** Identifies a method among all classes: {@code demo.Blas#saxpy(IF[F[F)V}. */
  public static String id(ExecutableElement method, ProcessingEnvironment environment) {
    return environment.getElementUtils().getBinaryName(owner(method))
        + "#"
        + member(method, environment);
  }

  /** A method's name and descriptor (JVMS 4.3.3). */
  public static String member(ExecutableElement method, ProcessingEnvironment environment) {
    StringBuilder out = new StringBuilder().append(method.getSimpleName()).append('(');
    for (Element parameter : method.getParameters()) {
      out.append(descriptor(parameter.asType(), environment));
    }
    return out.append(')').append(descriptor(method.getReturnType(), environment)).toString();
  }

  private static String descriptor(TypeMirror type, ProcessingEnvironment environment) {
    return switch (type.getKind()) {
      case BOOLEAN -> "Z";
      case LONG -> "J";
      case ARRAY -> "[" + descriptor(component(type), environment);
      case TYPEVAR -> descriptor(environment.getTypeUtils().erasure(type), environment);
      case DECLARED -> {
        String name = environment.getElementUtils().getBinaryName(declaration(type)).toString();
        yield "L" + name.replace('.', '/') + ";";
      }
      default -> type.getKind().name().substring(0, 1);
    };
  }

  private static String erased(TypeMirror type) {
    return switch (type.getKind()) {
      case ARRAY -> erased(component(type)) + "[]";
      case DECLARED -> declaration(type).getQualifiedName().toString();
      default -> type.getKind().name().toLowerCase(Locale.ROOT);
    };
  }

  public static TypeMirror component(TypeMirror array) {
    return ((javax.lang.model.type.ArrayType) array).getComponentType();
  }

  public static TypeElement declaration(TypeMirror declared) {
    return (TypeElement) ((DeclaredType) declared).asElement();
  }

  public static Optional<AnnotationMirror> annotation(Element element, String name) {
    for (AnnotationMirror mirror : element.getAnnotationMirrors()) {
      if (declaration(mirror.getAnnotationType()).getQualifiedName().contentEquals(name)) {
        return Optional.of(mirror);
      }
    }
    return Optional.empty();
  }
}
