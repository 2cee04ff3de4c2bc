package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.WildcardTypeName;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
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

  /** Whether a device array can stand for a Java array. */
  static boolean hasDeviceForm(TypeMirror array) {
    TypeMirror element = ElementNames.component(array);
    return element.getKind().isPrimitive()
        || (element.getKind() == TypeKind.DECLARED
            && ElementNames.declaration(element).getKind() == ElementKind.RECORD);
  }

  /** The device array that stands for a Java array. */
  static TypeName onDevice(KernelHolder holder, TypeMirror array) {
    TypeMirror element = ElementNames.component(array);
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
