package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/** Keeps variables in scope when their statements move into a block. */
final class Scopes {
  private Scopes() {}

  /** Declares the statements' variables in {@code outer}, and returns what only assigns them. */
  static List<Stmt> hoist(List<Stmt> statements, Locals locals, List<Stmt> outer) {
    List<Stmt> body = new ArrayList<>();
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.Declare s) {
        outer.add(new Stmt.Declare(s.variable(), null));
        if (s.value() != null) {
          body.add(
              new Stmt.Assign(s.variable(), locals.hold(s.variable().name(), s.value(), body)));
        }
      } else if (statement instanceof Stmt.Catch s) {
        body.add(new Stmt.Catch(s.label(), hoist(s.body(), locals, outer)));
      } else {
        body.add(statement);
      }
    }
    return body;
  }
}
