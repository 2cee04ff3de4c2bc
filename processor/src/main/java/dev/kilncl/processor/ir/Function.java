package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Position;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A method.
 *
 * @param id what calls refer to it by
 */
public record Function(
    String id, Position position, List<Variable> parameters, Type result, List<Stmt> body) {

  public Function withBody(List<Stmt> newBody) {
    return new Function(id, position, parameters, result, newBody);
  }

  /** The types of the parameters and the result. */
  public Stream<Type> signature() {
    return Stream.concat(parameters.stream().map(Variable::type), Stream.of(result));
  }

  /** Every type that the function uses, and their parts. */
  public Stream<Type> types() {
    Set<Type> types = new LinkedHashSet<>();
    for (Variable parameter : parameters) {
      types.add(parameter.type());
    }
    types.add(result);
    for (Stmt.Declare declaration : Nodes.find(Stmt.Declare.class, body)) {
      types.add(declaration.variable().type());
    }
    for (Expr expression : Nodes.find(Expr.class, body)) {
      types.add(expression.type());
    }
    return types.stream().flatMap(Type::parts);
  }
}
