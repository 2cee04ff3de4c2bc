package dev.kilncl.processor.launcher;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.kilncl.processor.signature.ElementNames;
import java.util.Map;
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

  private static final Map<TypeKind, ClassName> PRIMITIVE_ARRAYS =
      Map.of(
          TypeKind.BOOLEAN,
          ClassName.get(API, "DeviceBooleans"),
          TypeKind.BYTE,
          ClassName.get(API, "DeviceBytes"),
          TypeKind.SHORT,
          ClassName.get(API, "DeviceShorts"),
          TypeKind.CHAR,
          ClassName.get(API, "DeviceChars"),
          TypeKind.INT,
          ClassName.get(API, "DeviceInts"),
          TypeKind.LONG,
          ClassName.get(API, "DeviceLongs"),
          TypeKind.FLOAT,
          ClassName.get(API, "DeviceFloats"),
          TypeKind.DOUBLE,
          ClassName.get(API, "DeviceDoubles"));

  private RuntimeTypes() {}

  /** The device array that stands for a Java array, if there is one. */
  static Optional<TypeName> onDevice(TypeMirror array) {
    TypeMirror element = ElementNames.component(array);
    if (element.getKind().isPrimitive()) {
      return Optional.of(requireNonNull(PRIMITIVE_ARRAYS.get(element.getKind())));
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
