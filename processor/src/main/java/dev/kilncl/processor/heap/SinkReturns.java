package dev.kilncl.processor.heap;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Shorthand;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Copies a return to each way out of the statement before it, so that last calls are seen to be.
 */
final class SinkReturns extends Rewriter {
  private SinkReturns() {}

  static Function run(Function function) {
    List<Stmt> body =
        function.result() == Primitive.VOID
            ? ended(function.body(), Shorthand.RETURN)
            : function.body();
    return function.withBody(new SinkReturns().statements(body));
  }

  @Override
  public Expr expression(Expr node) {
    return node;
  }

  @Override
  public List<Stmt> statements(List<Stmt> code) {
    List<Stmt> out = new ArrayList<>(code);
    int last = before(out, out.size());
    int place = before(out, last);
    if (place >= 0
        && out.get(last) instanceof Stmt.Return exit
        && (exit.value() == null || exit.value() instanceof Expr.Read)) {
      if (out.get(place) instanceof Stmt.Assign s
          && exit.value() != null
          && Nodes.isRead(exit.value(), s.variable())) {
        out.subList(place, out.size()).clear();
        out.add(new Stmt.Return(s.value()));
        return statements(out);
      }
      out.set(place, into(out.get(place), exit));
    }
    return super.statements(out);
  }

  /** The place of the last statement before some place that is no line, or -1. */
  private static int before(List<Stmt> code, int end) {
    int place = end - 1;
    while (place >= 0 && code.get(place) instanceof Stmt.Line) {
      place--;
    }
    return place;
  }

  private static Stmt into(Stmt node, Stmt.Return exit) {
    if (node instanceof Stmt.If s) {
      return new Stmt.If(s.condition(), ended(s.whenTrue(), exit), ended(s.whenFalse(), exit));
    } else if (node instanceof Stmt.Block s && !s.isForLoop()) {
      return new Stmt.Block(s.label(), ended(leaving(s.label(), exit).statements(s.body()), exit));
    } else if (node instanceof Stmt.Switch s && !s.cases().isEmpty()) {
      List<Stmt.Case> cases = new ArrayList<>();
      for (Stmt.Case choice : s.cases()) {
        List<Stmt> body = leaving(s.label(), exit).statements(choice.body());
        cases.add(
            new Stmt.Case(
                choice.keys(),
                choice.isDefault(),
                cases.size() + 1 == s.cases().size() ? ended(body, exit) : body));
      }
      return new Stmt.Switch(s.label(), s.selector(), cases);
    }
    return node;
  }

  private static Rewriter leaving(Label label, Stmt.Return exit) {
    return new Rewriter() {
      @Override
      public Stmt statement(Stmt node) {
        return node.equals(new Stmt.Break(label)) ? exit : super.statement(node);
      }

      @Override
      public Expr expression(Expr node) {
        return node;
      }
    };
  }

  private static List<Stmt> ended(List<Stmt> code, Stmt exit) {
    int last = before(code, code.size());
    return last >= 0 && Labels.isJump(code.get(last))
        ? code
        : Stream.concat(code.stream(), Stream.of(exit)).toList();
  }
}
