package dev.kilncl.processor.frontend;

import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.signature.ElementNames;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/** Translates static fields that are no compile-time constants: enum constants, tables, records. */
final class StaticValues {

  private final Scope scope;

  StaticValues(Scope scope) {
    this.scope = scope;
  }

  static Refusal refusal(Scope scope, Element field, TreePath place) {
    String why =
        field.getModifiers().contains(Modifier.FINAL)
            ? ", whose value is known only at run time"
            : ", which can change";
    return scope.refusal(
        Code.FIELD, "Device code cannot use the field " + ElementNames.display(field) + why, place);
  }

  Expr read(VariableElement field, TreePath place) {
    if (field.getKind() == ElementKind.ENUM_CONSTANT) {
      EnumType type = (EnumType) scope.type(field.asType(), place);
      int ordinal = type.constants().indexOf(field.getSimpleName().toString());
      return new Expr.View(type, Expr.Constant.of(ordinal), scope.position(place));
    } else if (!ClassIndex.isStaticValue(field)
        || LibraryMethods.isLibrary(ElementNames.owner(field))) {
      throw refusal(scope, field, place);
    }
    Type type = scope.type(field.asType(), place);
    String id = new CallTranslator(scope, place).requireCode(field);
    return new Expr.Call(id, type, List.of(), scope.position(place));
  }

  /** Translates a field's initialiser, if evaluating it again always gives the field's value. */
  Expr initialValue(Element field, TreePath path, VariableTree tree) {
    Type type = scope.type(field.asType(), path);
    if (type instanceof ArrayType) {
      return table(field, path, tree);
    }
    if (tree.getInitializer() == null) {
      throw refusal(scope, field, path);
    }
    Expr value;
    try {
      value = scope.expressions().as(type, path, tree.getInitializer());
    } catch (Refusal hostCode) {
      throw refusal(scope, field, path);
    }
    // The JVM has set only the fields before this one.
    Set<String> earlier =
        ElementFilter.fieldsIn(ElementNames.owner(field).getEnclosedElements()).stream()
            .takeWhile(other -> !other.equals(field))
            .map(scope.unit()::id)
            .collect(Collectors.toSet());
    if (!Nodes.find(Expr.class, value).stream().allMatch(part -> isFixed(part, earlier))) {
      throw refusal(scope, field, path);
    }
    return value;
  }

  private static boolean isFixed(Expr part, Set<String> earlier) {
    if (part instanceof Expr.Call call) {
      return call.function().contains("#<init>(") || earlier.contains(call.function());
    }
    return part instanceof Expr.Constant
        || part instanceof Expr.Convert
        || part instanceof Expr.View
        || part instanceof Expr.Construct
        || part instanceof Expr.Operation;
  }

  private Expr table(Element field, TreePath path, VariableTree tree) {
    String name = "The table " + ElementNames.display(field);
    if (!field.getModifiers().contains(Modifier.PRIVATE)) {
      throw scope.refusal(Code.TABLE, name + " is not private", path);
    }
    Optional<Expr> table = elements(path, tree);
    if (table.isEmpty()) {
      throw scope.refusal(Code.TABLE, name + " is not initialised with primitive constants", path);
    }
    TreePath change = new TableUses(scope).findChange(field);
    if (change != null) {
      throw scope.refusal(Code.TABLE, name + " may be written, or escapes, here", change);
    }
    return table.get();
  }

  private Optional<Expr> elements(TreePath path, VariableTree tree) {
    if (!(tree.getInitializer() instanceof NewArrayTree initialiser)) {
      return Optional.empty();
    }
    try {
      return new ArrayCreation(scope, new TreePath(path, initialiser), initialiser).table();
    } catch (Refusal refusal) {
      // A wrong shape has its own cure. Of an element, it matters only that it is no constant.
      if (refusal.problem().stream().allMatch(problem -> problem.code() == Code.ARRAY_CREATION)) {
        throw refusal;
      }
      return Optional.empty();
    }
  }
}
