package dev.kilncl.processor.flatten;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Returns;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Replaces a flat kernel's calls of some functions by their bodies. */
public final class Inline extends Rewriter {
  private static final String CALL = "call";

  private final Program program;
  private final Set<String> chosen;
  private final Locals locals;
  private Stmt line;

  private Inline(Program program, Set<String> chosen) {
    this.program = program;
    this.chosen = chosen;
    this.locals = new Locals(program.kernel());
    this.line = new Stmt.Line(program.kernel().position());
  }

  /** The functions that hold a node of some kind, and those that call them. */
  public static Set<String> holding(Program program, Predicate<Node> kind) {
    Set<String> found = new HashSet<>();
    for (Function function : program.functions().values()) {
      if (Nodes.any(
          function.body(),
          node ->
              kind.test(node)
                  || (node instanceof Expr.Call call && found.contains(call.function())))) {
        found.add(function.id());
      }
    }
    return found;
  }

  /** Each call of a chosen function must be the whole value of its statement. */
  public static Function run(Program flat, Set<String> chosen) {
    return new Inline(flat, chosen).rewrite(flat.kernel());
  }

  /**
   * Flattens a program, and brings all nodes of some kind into the kernel's own function. Returns
   * null if that gets too deep.
   */
  public static @Nullable Program gather(Program program, Predicate<Node> kind) {
    Set<String> chosen = holding(program, kind);
    Program flat = SequenceEffects.run(program, chosen);
    Function kernel = run(flat, chosen);
    return SequenceEffects.isDeep(kernel) ? null : Program.reachableFrom(kernel, flat.functions());
  }

  /** A function's body, which has no result, as a block of another with the given arguments. */
  public static Stmt.Block asBlock(Function callee, List<Expr> arguments, Locals locals) {
    return copy(callee, arguments, null, locals);
  }

  /** Whether a block is the body of a call. */
  public static boolean isCall(Stmt.Block block) {
    return block.label().name().equals(CALL);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    line = node instanceof Stmt.Line ? node : line;
    Expr value =
        node instanceof Stmt.Declare s
            ? s.value()
            : node instanceof Stmt.Evaluate s ? s.value() : null;
    if (!(value instanceof Expr.Call call) || !chosen.contains(call.function())) {
      super.append(node, out);
      return;
    }
    Variable result = node instanceof Stmt.Declare s ? s.variable() : null;
    if (result != null) {
      out.add(new Stmt.Declare(result, null));
    }
    Stmt caller = line;
    out.add(statement(copy(program.callee(call), call.arguments(), result, locals)));
    append(caller, out);
  }

  private static Stmt.Block copy(
      Function callee, List<Expr> arguments, @Nullable Variable result, Locals locals) {
    Function copy = new Rename(locals, callee.parameters(), callee.body()).withParameters(callee);
    List<Stmt> body = new ArrayList<>();
    copy.parameters()
        .forEach(parameter -> body.add(new Stmt.Declare(parameter, arguments.get(body.size()))));
    body.addAll(copy.body());
    return Returns.asBreaks(locals.label(CALL), body, result);
  }
}
