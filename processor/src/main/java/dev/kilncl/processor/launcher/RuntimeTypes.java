package dev.kilncl.processor.launcher;

import dev.kilncl.processor.signature.ElementNames;
import java.util.Locale;
import javax.lang.model.element.ElementKind;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The classes of {@code kiln-runtime} that generated code names. */
final class RuntimeTypes {
  static final String API = "dev.kilncl.runtime";
  static final String LAUNCH = API + ".launch";

  private RuntimeTypes() {}

  /** Whether a device array can stand for a Java array. */
  static boolean hasDeviceForm(TypeMirror array) {
    TypeMirror element = ElementNames.component(array);
    return element.getKind().isPrimitive()
        || (element.getKind() == TypeKind.DECLARED
            && ElementNames.declaration(element).getKind() == ElementKind.RECORD);
  }

  /** Spells the device array that stands for a Java array. */
  static String onDevice(TypeMirror array, JavaFile file) {
    TypeMirror element = ElementNames.component(array);
    if (!element.getKind().isPrimitive()) {
      return file.type(API, "DeviceRecords") + "<" + file.type(element) + ">";
    }
    String kind = element.getKind().name();
    return file.type(
        API, "Device" + kind.charAt(0) + kind.substring(1).toLowerCase(Locale.ROOT) + "s");
  }
}
