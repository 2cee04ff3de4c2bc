package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.kilncl.processor.signature.ElementNames;
import java.util.Locale;
import java.util.Optional;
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
  static final ClassName KERNEL_CLASS = ClassName.get(LAUNCH, "KernelClass");
  static final ClassName LAUNCHPAD = ClassName.get(LAUNCH, "Launchpad");
  static final ClassName ONE_LAUNCH = ClassName.get(LAUNCH, "Launch");
  static final ClassName JVM_WORK = ClassName.get(LAUNCH, "JvmWork");

  private RuntimeTypes() {}

  /** The device array that stands for a Java array, if there is one. */
  static Optional<TypeName> onDevice(TypeMirror array) {
    TypeMirror element = ElementNames.component(array);
    if (element.getKind().isPrimitive()) {
      String kind = element.getKind().name();
      return Optional.of(
          ClassName.get(
              API, "Device" + kind.charAt(0) + kind.substring(1).toLowerCase(Locale.ROOT) + "s"));
    }
    boolean isRecord =
        element.getKind() == TypeKind.DECLARED
            && ElementNames.declaration(element).getKind() == ElementKind.RECORD;
    return isRecord
        ? Optional.of(
            ParameterizedTypeName.get(ClassName.get(API, "DeviceRecords"), TypeName.get(element)))
        : Optional.empty();
  }
}
