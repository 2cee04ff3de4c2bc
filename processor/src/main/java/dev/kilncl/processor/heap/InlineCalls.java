package dev.kilncl.processor.heap;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Returns;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the bodies of some callees in the place of their calls, as sequences. */
public final class InlineCalls extends Rewriter {
  private static final int MAX_SIZE = 200_000;

  private final java.util.function.Function<String, @Nullable Function> callees;
  private final Locals locals;
  private Position line;
  private int size;

  private InlineCalls(
      Function function, java.util.function.Function<String, @Nullable Function> callees) {
    this.callees = callees;
    locals = new Locals(function);
    line = function.position();
  }

  /** Takes what gives the function for an id, or null if that is to stay a call. */
  public static Function run(
      Function function, java.util.function.Function<String, @Nullable Function> callees) {
    return new InlineCalls(function, callees).rewrite(function);
  }

  @Override
  public Stmt statement(Stmt node) {
    line = node instanceof Stmt.Line s ? s.position() : line;
    return super.statement(node);
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    Function callee = copy instanceof Expr.Call call ? callees.apply(call.function()) : null;
    if (callee == null) {
      return copy;
    }
    size += Nodes.find(Node.class, callee.body()).size();
    if (size > MAX_SIZE) {
      throw new Refusal(
          Code.TOO_LARGE,
          "With the calls that share its objects, this method has over " + MAX_SIZE + " operations",
          ((Expr.Call) copy).position());
    }
    Function own = new Rename(locals, callee.parameters(), callee.body()).withParameters(callee);
    List<Stmt> out = new ArrayList<>();
    List<Expr> arguments = ((Expr.Call) copy).arguments();
    own.parameters()
        .forEach(parameter -> out.add(new Stmt.Declare(parameter, arguments.get(out.size()))));
    List<Stmt> steps = own.body().stream().filter(step -> !(step instanceof Stmt.Line)).toList();
    if (steps.size() == 1 && steps.get(0) instanceof Stmt.Return only && only.value() != null) {
      return Exprs.after(out, only.value());
    }
    Variable result =
        own.result() == Primitive.VOID ? null : locals.variable("result", own.result());
    if (result != null) {
      out.add(new Stmt.Declare(result, null));
    }
    out.add(Returns.asBreaks(locals.label("call"), own.body(), result));
    out.add(new Stmt.Line(line));
    return new Expr.Sequence(
        List.copyOf(out), result == null ? Constant.NOTHING : new Expr.Read(result));
  }
}
