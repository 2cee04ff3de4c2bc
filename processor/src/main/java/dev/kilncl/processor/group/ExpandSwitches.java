package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Turns each switch that holds a collective statement into an {@code if} for each case. */
final class ExpandSwitches extends Rewriter {
  private final Collectives collectives;
  private final Locals locals;

  ExpandSwitches(Function function) {
    collectives = new Collectives(function.body());
    locals = new Locals(function);
  }

  @Override
  public Stmt statement(Stmt node) {
    Stmt copy = super.statement(node);
    if (!(copy instanceof Stmt.Switch choice) || !collectives.contains(node)) {
      return copy;
    }
    List<Stmt> out = new ArrayList<>();
    Expr entry = entry(choice, out);
    for (int i = 0; i < choice.cases().size(); i++) {
      // A case's variables stay in scope in the later ones.
      List<Stmt> body = Scopes.hoist(choice.cases().get(i).body(), locals, out);
      out.add(
          new Stmt.If(Exprs.apply(Operator.LESS_OR_EQUAL, entry, Constant.of(i)), body, List.of()));
    }
    return new Stmt.Block(choice.label(), out);
  }

  /** The number of the case that the switch starts at, or the count of cases for none. */
  private Expr entry(Stmt.Switch choice, List<Stmt> out) {
    List<Stmt.Case> cases = choice.cases();
    Expr selector = locals.hold("selector", choice.selector(), out);
    int otherwise =
        IntStream.range(0, cases.size())
            .filter(i -> cases.get(i).isDefault())
            .findAny()
            .orElse(cases.size());
    Expr entry = locals.hold("entry", Constant.of(otherwise), out);
    Variable variable = ((Expr.Read) entry).variable();
    for (int i = 0; i < cases.size(); i++) {
      for (int key : cases.get(i).keys()) {
        Expr matches = Exprs.apply(Operator.EQUAL, selector, Constant.of(key));
        out.add(new Stmt.Assign(variable, Exprs.conditional(matches, Constant.of(i), entry)));
      }
    }
    return entry;
  }
}
