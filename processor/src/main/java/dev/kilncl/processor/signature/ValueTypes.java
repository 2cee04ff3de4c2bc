package dev.kilncl.processor.signature;

import dev.kilncl.processor.ir.ArrayType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * Says what keeps a type's values from being copied to a device and back, as the end of a sentence.
 * The answer is null if nothing does.
 */
public final class ValueTypes {
  /** The records that are being read, since one must not hold itself. */
  private final Set<TypeElement> open = new HashSet<>();

  /**
   * Each record that is fine with so many arrays left, since nested ones can double at each level.
   */
  private final Set<List<Object>> passed = new HashSet<>();

  private ValueTypes() {}

  static @Nullable String ofResult(TypeMirror type) {
    return new ValueTypes().obstacle(type, "", 0);
  }

  static @Nullable String ofParameter(TypeMirror type) {
    return new ValueTypes().obstacle(type, "", ArrayType.MAX_DEPTH);
  }

  /** Whether a kernel may take it, but not as the element of a device array. */
  public static boolean isNested(TypeMirror type) {
    return ofResult(type) != null && ofParameter(type) == null;
  }

  private @Nullable String obstacle(TypeMirror type, String path, int arrays) {
    String itself =
        path.replace("[]", "").isEmpty()
            ? ""
            : ", whose " + path.replaceFirst("^(\\[])*\\.", "") + " is a " + type;
    if (type.getKind() == TypeKind.ARRAY) {
      return arrays == 0 ? itself : obstacle(ElementNames.component(type), path + "[]", arrays - 1);
    } else if (type.getKind() != TypeKind.DECLARED) {
      return type.getKind().isPrimitive() ? null : itself;
    }
    TypeElement declared = ElementNames.declaration(type);
    if (declared.getKind() == ElementKind.ENUM || passed.contains(List.of(declared, arrays))) {
      return null;
    } else if (declared.getKind() == ElementKind.INTERFACE && itself.isEmpty() && !path.isEmpty()) {
      return ofSealed(declared);
    } else if (declared.getKind() != ElementKind.RECORD
        || !declared.getTypeParameters().isEmpty()
        || !open.add(declared)) {
      return itself;
    }
    for (RecordComponentElement part : declared.getRecordComponents()) {
      String found = obstacle(part.asType(), path + "." + part.getSimpleName(), arrays);
      if (found != null) {
        return found;
      }
    }
    open.remove(declared);
    passed.add(List.of(declared, arrays));
    return null;
  }

  /** A parameter's own elements may be of a sealed interface that permits only plain values. */
  private static @Nullable String ofSealed(TypeElement declared) {
    if (!declared.getModifiers().contains(Modifier.SEALED)
        || !declared.getTypeParameters().isEmpty()) {
      return "";
    }
    for (TypeMirror permitted : declared.getPermittedSubclasses()) {
      TypeElement own = ElementNames.declaration(permitted);
      String found = own.getKind() == ElementKind.INTERFACE ? ofSealed(own) : ofResult(permitted);
      if (found != null) {
        return ", which may hold a " + permitted + found;
      }
    }
    return null;
  }
}
