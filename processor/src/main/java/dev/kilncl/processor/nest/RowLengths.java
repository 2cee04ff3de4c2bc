package dev.kilncl.processor.nest;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Variable;
import java.util.List;

/** Asks the first row of a nested argument for any row's length, which all lanes then share. */
final class RowLengths extends Rewriter {
  private final List<Variable> parameters;

  RowLengths(Function kernel) {
    parameters = kernel.parameters();
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.Length length
        && !Nodes.any(length.array(), RowLengths::hasEffect)
        && ((ArrayType) length.array().type()).origins().size() == 1
        && ((ArrayType) length.array().type()).origins().get(0) instanceof Origin.Argument origin) {
      Expr first = new Expr.Read(parameters.get(origin.parameter()));
      for (int level = 0; level < origin.level(); level++) {
        first = new Expr.Load(first, Expr.Constant.of(0), null);
      }
      return first.type().equals(length.array().type()) ? new Expr.Length(first) : node;
    }
    return super.expression(node);
  }

  private static boolean hasEffect(Node node) {
    return node instanceof Expr.Load load ? load.check() != null : !Exprs.isPure(node);
  }
}
