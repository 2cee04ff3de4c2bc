package dev.kilncl.processor.ir;

import java.util.List;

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
}
