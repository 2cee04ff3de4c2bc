package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts all collective operations of a flat program into the kernel's own function, under nothing
 * but blocks, loops and {@code if}s. Each call that makes a shared array so gets one of its own.
 */
public final class GatherCollectives {
  private final Program program;
  private final Set<String> collective = new HashSet<>();
  private final Locals locals;
  private Stmt line;

  private GatherCollectives(Program program) {
    this.program = program;
    this.locals = new Locals(program.kernel());
    this.line = new Stmt.Line(program.kernel().position());
    for (Function function : program.functions().values()) {
      if (Nodes.find(Expr.class, function.body()).stream()
          .anyMatch(e -> Collectives.isOperation(e) || isInlined(e))) {
        collective.add(function.id());
      }
    }
  }

  public static Program run(Program flat) {
    GatherCollectives pass = new GatherCollectives(flat);
    Function inlined = pass.new Inline().rewrite(flat.kernel());
    return JoinJumps.run(
        Program.reachableFrom(new ExpandSwitches(inlined).rewrite(inlined), flat.functions()));
  }

  private boolean isInlined(Expr value) {
    return value instanceof Expr.Call call && collective.contains(call.function());
  }

  private final class Inline extends Rewriter {
    @Override
    protected void append(Stmt node, List<Stmt> out) {
      line = node instanceof Stmt.Line ? node : line;
      if (!(Collectives.value(node) instanceof Expr.Call call) || !isInlined(call)) {
        super.append(node, out);
        return;
      }
      Variable result = node instanceof Stmt.Declare s ? s.variable() : null;
      if (result != null) {
        out.add(new Stmt.Declare(result, null));
      }
      Stmt caller = line;
      out.add(statement(new Copy(result).of(call)));
      append(caller, out);
    }
  }

  /** One call's copy of a function, with variables and labels of the kernel's. */
  private final class Copy extends Rewriter {
    private final @Nullable Variable result;
    private final Label end = locals.label("call");
    private final Map<Variable, Variable> variables = new HashMap<>();
    private final Map<Label, Label> labels = new HashMap<>();

    Copy(@Nullable Variable result) {
      this.result = result;
    }

    Stmt of(Expr.Call call) {
      Function callee = program.callee(call);
      List<Stmt> body = new ArrayList<>();
      for (int i = 0; i < call.arguments().size(); i++) {
        body.add(new Stmt.Declare(variable(callee.parameters().get(i)), call.arguments().get(i)));
      }
      body.addAll(statements(callee.body()));
      if (!body.isEmpty() && body.get(body.size() - 1).equals(new Stmt.Break(end))) {
        body.remove(body.size() - 1);
      }
      return new Stmt.Block(end, body);
    }

    @Override
    protected Variable variable(Variable variable) {
      return variables.computeIfAbsent(variable, old -> locals.variable(old.name(), old.type()));
    }

    @Override
    protected void append(Stmt node, List<Stmt> out) {
      if (!(node instanceof Stmt.Return leave)) {
        out.add(
            Labels.replace(
                statement(node),
                label -> labels.computeIfAbsent(label, old -> locals.label(old.name()))));
        return;
      }
      if (result != null && leave.value() != null) {
        out.add(new Stmt.Assign(result, expression(leave.value())));
      }
      out.add(new Stmt.Break(end));
    }
  }
}
