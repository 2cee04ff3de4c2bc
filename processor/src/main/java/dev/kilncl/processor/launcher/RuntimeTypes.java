package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.WildcardTypeName;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.SignatureReader;
import dev.kilncl.processor.signature.ValueTypes;
import java.util.Locale;
import javax.lang.model.element.ElementKind;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The classes of {@code kiln-runtime} that generated code names. */
final class RuntimeTypes {
  private static final String API = "dev.kilncl.runtime";
  private static final String LAUNCH = API + ".launch";

  static final ClassName DEVICE_CONTEXT = ClassName.get(API, "DeviceContext");
  static final ClassName DEVICE_QUEUE = ClassName.get(API, "DeviceQueue");
  static final ClassName GRID = ClassName.get(API, "Grid");
  static final ClassName JVM_WORK = ClassName.get(LAUNCH, "JvmWork");
  static final ClassName KERNEL_CLASS = ClassName.get(LAUNCH, "KernelClass");
  static final ClassName LAUNCHPAD = ClassName.get(LAUNCH, "Launchpad");

  private RuntimeTypes() {}

  /** Whether a device array can stand for a type. */
  static boolean hasArrayForm(TypeMirror type) {
    return type.getKind() == TypeKind.ARRAY && isElement(ElementNames.component(type));
  }

  /** Whether a device array can hold a type. */
  static boolean isElement(TypeMirror element) {
    return element.getKind().isPrimitive()
        || (isOf(element, ElementKind.RECORD) && !ValueTypes.isNested(element));
  }

  /** Whether a {@code DeviceValue} can. */
  static boolean hasValueForm(TypeMirror type) {
    return ValueTypes.isNested(type)
        && !hasArrayForm(type)
        && !isOf(SignatureReader.innermost(type), ElementKind.INTERFACE);
  }

  private static boolean isOf(TypeMirror type, ElementKind kind) {
    return type.getKind() == TypeKind.DECLARED && ElementNames.declaration(type).getKind() == kind;
  }

  static TypeName asValue(KernelHolder holder, TypeMirror type) {
    return ParameterizedTypeName.get(
        ClassName.get(API, "DeviceValue"),
        CompactBridge.hides(holder, SignatureReader.innermost(type))
            ? WildcardTypeName.subtypeOf(Object.class)
            : TypeName.get(type));
  }

  /** The device array that holds a type. */
  static TypeName arrayOf(KernelHolder holder, TypeMirror element) {
    if (!element.getKind().isPrimitive()) {
      return ParameterizedTypeName.get(
          ClassName.get(API, "DeviceRecords"),
          CompactBridge.hides(holder, element)
              ? WildcardTypeName.subtypeOf(Record.class)
              : TypeName.get(element));
    }
    String kind = element.getKind().name();
    return ClassName.get(
        API, "Device" + kind.charAt(0) + kind.substring(1).toLowerCase(Locale.ROOT) + "s");
  }
}
