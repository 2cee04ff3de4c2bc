package dev.kilncl.processor.frontend;

import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Maps javac's types to the IR's, and says what is wrong with the others. */
final class TypeTranslator {

  private static final int MAX_RECORD_PARTS = 2000;
  private static final Pattern BOX =
      Pattern.compile(
          "java\\.lang\\.(Boolean|Byte|Short|Character|Integer|Long|Float|Double|Number)");
  private static final Pattern TEXT =
      Pattern.compile("java\\.lang\\.(String|StringBuilder|StringBuffer|CharSequence)");

  private final Scope scope;
  private final TreePath place;
  private final Set<TypeElement> enclosingRecords = new HashSet<>();
  private int parts;

  TypeTranslator(Scope scope, TreePath place) {
    this.scope = scope;
    this.place = place;
  }

  Type translate(TypeMirror mirror) {
    if (++parts > MAX_RECORD_PARTS) {
      throw scope.refusal(
          Code.TOO_LARGE, "A record has over " + MAX_RECORD_PARTS + " parts", place);
    }
    if (mirror.getKind().isPrimitive() || mirror.getKind() == TypeKind.VOID) {
      return Primitive.valueOf(mirror.getKind().name());
    }
    return switch (mirror.getKind()) {
      case ERROR -> throw Refusal.alreadyReported();
      case NULL -> throw scope.refusal(Code.OBJECT, "Device code has no null", place);
      case ARRAY -> array(mirror);
      case DECLARED -> declared(mirror, ElementNames.declaration(mirror));
      case TYPEVAR -> {
        // What a wildcard such as "? extends float[]" captures can only be its bound.
        TypeMirror bound = ((javax.lang.model.type.TypeVariable) mirror).getUpperBound();
        boolean isFinal =
            bound.getKind() == TypeKind.ARRAY
                || (bound.getKind() == TypeKind.DECLARED
                    && ElementNames.declaration(bound).getModifiers().contains(Modifier.FINAL));
        yield isFinal ? translate(bound) : OpenType.UNKNOWN;
      }
      case INTERSECTION -> OpenType.UNKNOWN;
      default -> throw object(mirror);
    };
  }

  private Type array(TypeMirror mirror) {
    ArrayType array = new ArrayType(translate(ElementNames.component(mirror)));
    if (array.depth() > ArrayType.MAX_DEPTH) {
      throw scope.refusal(Code.UNSUPPORTED, mirror + " has more than three dimensions", place);
    }
    return array;
  }

  private Type declared(TypeMirror mirror, TypeElement type) {
    String simpleName = type.getSimpleName().toString();
    if (BOX.matcher(type.getQualifiedName()).matches()) {
      throw scope.refusal(Code.BOXING, "Device code cannot box as " + simpleName, place);
    } else if (TEXT.matcher(type.getQualifiedName()).matches()) {
      throw scope.refusal(Code.STRING, "Device code cannot use " + simpleName, place);
    }
    String name = scope.unit().binaryName(type);
    if (Teams.named(name).isPresent()) {
      return new RecordType(name, List.of());
    } else if (TileMethods.isFactor(name)) {
      return TileMethods.factor(name);
    } else if (name.equals(ElementNames.API + "Team")) {
      return OpenType.UNKNOWN;
    }
    return switch (type.getKind()) {
      case INTERFACE -> OpenType.UNKNOWN;
      case ENUM -> new EnumType(name, ElementNames.constants(type));
      case RECORD -> record(name, type);
      default -> throw object(mirror);
    };
  }

  private Type record(String name, TypeElement type) {
    if (!enclosingRecords.add(type)) {
      throw scope.refusal(
          Code.OBJECT, "The record " + type.getSimpleName() + " holds itself", place);
    }
    List<RecordType.Component> components = new ArrayList<>();
    for (RecordComponentElement component : type.getRecordComponents()) {
      components.add(
          new RecordType.Component(
              component.getSimpleName().toString(), translate(component.asType())));
    }
    enclosingRecords.remove(type);
    scope.unit().wantBridges(type);
    return new RecordType(name, List.copyOf(components));
  }

  private Refusal object(TypeMirror mirror) {
    return scope.refusal(Code.OBJECT, "Device code cannot use objects such as " + mirror, place);
  }
}
