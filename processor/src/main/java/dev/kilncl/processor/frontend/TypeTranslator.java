package dev.kilncl.processor.frontend;

import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.signature.ElementNames;
import java.util.regex.Pattern;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Maps javac's types to the IR's, and says what is wrong with the others. */
final class TypeTranslator {
  private static final Pattern BOX =
      Pattern.compile("java\\.lang\\.(Boolean|Byte|Short|Character|Integer|Long|Float|Double)");
  private static final Pattern TEXT =
      Pattern.compile("java\\.lang\\.(String|StringBuilder|StringBuffer|CharSequence)");

  private TypeTranslator() {}

  static Type translate(@Nullable TypeMirror mirror, Scope scope, TreePath place) {
    if (mirror == null || mirror.getKind() == TypeKind.ERROR) {
      throw Refusal.alreadyReported();
    }
    if (mirror.getKind().isPrimitive() || mirror.getKind() == TypeKind.VOID) {
      return Primitive.valueOf(mirror.getKind().name());
    }
    if (mirror.getKind() == TypeKind.ARRAY) {
      Type element = translate(ElementNames.component(mirror), scope, place);
      if (element instanceof ArrayType) {
        throw scope.refusal(Code.UNSUPPORTED, "Device code cannot use " + mirror, place);
      }
      return new ArrayType(element);
    }
    if (mirror.getKind() == TypeKind.NULL) {
      throw scope.refusal(Code.OBJECT, "Device code has no null", place);
    }
    if (mirror.getKind() == TypeKind.DECLARED) {
      TypeElement type = ElementNames.declaration(mirror);
      if (BOX.matcher(type.getQualifiedName()).matches()) {
        throw scope.refusal(
            Code.BOXING, "Device code cannot box as " + type.getSimpleName(), place);
      }
      if (TEXT.matcher(type.getQualifiedName()).matches()) {
        throw scope.refusal(Code.STRING, "Device code cannot use " + type.getSimpleName(), place);
      }
    }
    throw scope.refusal(Code.OBJECT, "Device code cannot use objects such as " + mirror, place);
  }
}
