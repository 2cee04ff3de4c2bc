package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Position;
import java.util.List;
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
    Stream<Type> local =
        Nodes.find(Stmt.Declare.class, body).stream().map(s -> s.variable().type());
    Stream<Type> computed = Nodes.find(Expr.class, body).stream().map(Expr::type);
    return Stream.of(signature(), local, computed)
        .flatMap(types -> types)
        .distinct()
        .flatMap(Type::parts);
  }
}
