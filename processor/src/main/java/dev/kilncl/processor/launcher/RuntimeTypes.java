package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.kilncl.processor.signature.ElementNames;
import java.util.Locale;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The classes of {@code kiln-runtime} that generated code names. */
final class RuntimeTypes {
  private static final String API = "dev.kilncl.runtime";
  private static final String LAUNCH = API + ".launch";

  static final ClassName DEVICE_CONTEXT = ClassName.get(API, "DeviceContext");
  static final ClassName KERNEL_CLASS = ClassName.get(LAUNCH, "KernelClass");
  static final ClassName LAUNCHPAD = ClassName.get(LAUNCH, "Launchpad");
  static final ClassName ONE_LAUNCH = ClassName.get(LAUNCH, "Launch");
  static final ClassName JVM_WORK = ClassName.get(LAUNCH, "JvmWork");

  private RuntimeTypes() {}

  /** What stands for a parameter of this type in the launcher method for device arrays. */
  static TypeName onDevice(TypeMirror type) {
    if (type.getKind() != TypeKind.ARRAY || !ElementNames.component(type).getKind().isPrimitive()) {
      return TypeName.get(type);
    }
    String element = ElementNames.component(type).getKind().name();
    return ClassName.get(
        API, "Device" + element.charAt(0) + element.substring(1).toLowerCase(Locale.ROOT) + "s");
  }
}
