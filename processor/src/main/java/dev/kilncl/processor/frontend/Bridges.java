package dev.kilncl.processor.frontend;

import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;

/**
 * Says which code runs when a method of an interface is called on a record or a lambda. The answer
 * is a function of the receiver's unit that only calls that code, so that it is stored and
 * fingerprinted like any other.
 */
final class Bridges {
  private final UnitTranslator unit;
  private final Elements elements;
  private final TypeElement type;

  /** Takes a record, or a lambda's interface. */
  Bridges(UnitTranslator unit, TypeElement type) {
    this.unit = unit;
    this.elements = unit.environment().getElementUtils();
    this.type = type;
  }

  /** Adds the bridges of the record or lambda with this name, which stands in {@code owner}. */
  void add(String receiver, TypeElement owner, TreePath place) {
    List<ExecutableElement> inherited = new ArrayList<>();
    collect(type, new HashSet<>(), inherited);
    for (ExecutableElement method : inherited) {
      ExecutableElement chosen = implementation(method, inherited);
      String id = Expr.Dispatch.bridge(receiver, unit.id(method));
      Scope scope = new Scope(unit, id, owner, method.getSimpleName().toString());
      Position position = scope.position(place);
      List<Stmt> body = new ArrayList<>();
      scope.attempt(
          () -> {
            String target =
                chosen.getModifiers().contains(Modifier.ABSTRACT)
                    ? receiver
                    : new CallTranslator(scope, place).requireCode(chosen);
            body.add(new Stmt.Evaluate(new Expr.Call(target, Primitive.VOID, List.of(), position)));
          });
      scope.finish(position, body);
    }
  }

  /** Gathers the instance methods of all the interfaces at or above a type. */
  private static void collect(
      TypeElement type, Set<TypeElement> seen, List<ExecutableElement> methods) {
    if (!seen.add(type)) {
      return;
    }
    if (type.getKind() == ElementKind.INTERFACE) {
      ElementFilter.methodsIn(type.getEnclosedElements()).stream()
          .filter(m -> m.isDefault() || m.getModifiers().contains(Modifier.ABSTRACT))
          .forEach(methods::add);
    }
    type.getInterfaces().forEach(above -> collect(ElementNames.declaration(above), seen, methods));
  }

  /** The record's own method, or else the one that no other interface overrides (JLS 9.4.1). */
  private ExecutableElement implementation(
      ExecutableElement method, List<ExecutableElement> inherited) {
    List<ExecutableElement> own = ElementFilter.methodsIn(type.getEnclosedElements());
    return Stream.concat(own.stream(), inherited.stream())
        .filter(other -> overrides(other, method))
        .findFirst()
        .map(lower -> implementation(lower, inherited))
        .orElse(method);
  }

  private boolean overrides(ExecutableElement lower, ExecutableElement upper) {
    return elements.overrides(lower, upper, ElementNames.owner(lower));
  }
}
