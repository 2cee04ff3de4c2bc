package dev.kilncl.processor.resolve;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Constants;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the variables that shape a function's code: those behind an array's size, a loop's length
 * or a collective's operation. A helper is copied for each constant that such a parameter is given.
 */
final class Shaping {
  private final Link link;
  private final Choices choices;
  private int depth;
  private final Map<String, Set<Integer>> positions = new HashMap<>();

  Shaping(Link link, Choices choices) {
    this.link = link;
    this.choices = choices;
  }

  /** The arguments of a call, by position, that its copy of the function holds as constants. */
  Map<Integer, Expr> fixed(Function callee, List<Expr> arguments, Constants constants) {
    Map<Integer, Expr> fixed = new TreeMap<>();
    for (int p = 0; p < arguments.size(); p++) {
      Type type = arguments.get(p).type();
      Expr.Constant value = constants.of(arguments.get(p));
      if (value != null
          && (choices.folded.contains(callee.id()) || parameters(callee).contains(p))) {
        fixed.put(
            p, type instanceof EnumType ? new Expr.View(type, value, callee.position()) : value);
      }
    }
    return fixed;
  }

  /** The positions of a function's shaping parameters that it never sets. */
  private Set<Integer> parameters(Function function) {
    if (positions.putIfAbsent(function.id(), Set.of()) == null) {
      Set<Variable> shaping = behind(uses(function), function);
      shaping.removeAll(Nodes.assigned(function.body()));
      positions.put(
          function.id(),
          IntStream.range(0, function.parameters().size())
              .filter(p -> shaping.contains(function.parameters().get(p)))
              .boxed()
              .collect(Collectors.toSet()));
    }
    return requireNonNull(positions.get(function.id()));
  }

  private List<Node> uses(Function function) {
    List<Node> uses = new ArrayList<>();
    for (Node node : Nodes.find(Node.class, function.body())) {
      if (node instanceof Expr.Allocate e) {
        uses.add(e.length());
      } else if (node instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.NewArray made) {
        uses.addAll(made.listsElements() ? List.of() : e.operands());
      } else if (node instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.Dispatch call) {
        addPassed(call.target(), e.operands(), e.position(), uses);
      } else if (node instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.New made) {
        List<Expr> arguments = new ArrayList<>(e.operands());
        arguments.add(0, Expr.Constant.NOTHING);
        addPassed(made.constructor(), arguments, e.position(), uses);
      } else if (node instanceof Stmt.Loop loop && loop.testsFirst()) {
        uses.add(loop.test());
        uses.addAll(loop.update());
      } else if (node instanceof Expr.Intrinsic e
          && (e.builtin().folds() || e.builtin() == Builtin.LOCAL_SIZE)) {
        uses.add(e.operands().get(1));
      } else if (node instanceof Expr.Call call) {
        addPassed(call.function(), call.arguments(), call.position(), uses);
      }
    }
    return uses;
  }

  private void addPassed(@Nullable String id, List<Expr> arguments, Position at, List<Node> uses) {
    Function callee =
        id == null || depth > Link.MAX_CALL_DEPTH ? null : link.preview(id, arguments.size(), at);
    if (callee != null) {
      depth++;
      parameters(callee).forEach(p -> uses.add(arguments.get(p)));
      depth--;
    }
  }

  /** The variables that some nodes read, and those from which they got their first values. */
  private static Set<Variable> behind(List<? extends Node> nodes, Function function) {
    Set<Variable> found = new HashSet<>();
    Nodes.find(Expr.Read.class, nodes).forEach(read -> found.add(read.variable()));
    List<Stmt.Declare> declarations = Nodes.find(Stmt.Declare.class, function.body());
    for (int i = declarations.size() - 1; i >= 0; i--) {
      if (found.contains(declarations.get(i).variable())) {
        Nodes.find(Expr.Read.class, declarations.get(i))
            .forEach(read -> found.add(read.variable()));
      }
    }
    return found;
  }
}
