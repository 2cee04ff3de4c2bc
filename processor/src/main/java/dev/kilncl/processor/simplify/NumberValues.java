package dev.kilncl.processor.simplify;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Propagates constants and copies, and reuses the variable that already holds a subexpression.
 *
 * <p>Values that are certainly equal get one number. A variable has the number of what it was last
 * given, and a new one wherever paths meet of which some may have set it. It makes no variables of
 * its own: drivers find those repetitions, and the C stays as the user wrote it.
 */
final class NumberValues extends Rewriter {
  /** A pure node, as what it does and the numbers of its operands. */
  private record Shape(Object operation, Type type, List<Integer> operands) {
    // Written out, since the generated methods are slow until the JIT compiler has seen them.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Shape that
          && operation.equals(that.operation)
          && operands.equals(that.operands)
          && type.equals(that.type);
    }

    @Override
    public int hashCode() {
      return 31 * operation.hashCode() + operands.hashCode();
    }
  }

  /** The number of an expression with an effect, or that reads an array. */
  private static final int UNIQUE = -1;

  private final Set<Variable> reassigned;
  private final Map<Shape, Integer> shapes = new HashMap<>();
  private final Map<Variable, Integer> variables = new HashMap<>();

  /** For a copy of a variable that changes, that variable. */
  private final Map<Variable, Expr.Read> originals = new HashMap<>();

  /** For each number, the simplest expression in scope that has it for good. */
  private final List<@Nullable Expr> holders = new ArrayList<>();

  /** The numbers whose holders, and the variables whose numbers, the open scopes have set. */
  private final List<Integer> held = new ArrayList<>();

  private final List<Variable> set = new ArrayList<>();

  /** The numbers of the operands so far of the expressions that are being rewritten. */
  private final List<Integer> operands = new ArrayList<>();

  private NumberValues(Function function) {
    reassigned = Nodes.assigned(function.body());
    for (Variable parameter : function.parameters()) {
      declare(parameter, fresh(), null);
    }
  }

  static Function run(Function function) {
    return new NumberValues(function).rewrite(function);
  }

  private int fresh() {
    holders.add(null);
    return holders.size() - 1;
  }

  /** An array's length stands for itself, so that it is seen to be one wherever it is used. */
  private void declare(Variable variable, int number, @Nullable Expr value) {
    variables.put(variable, number);
    if (value instanceof Expr.Read original && !reassigned.contains(variable)) {
      originals.put(variable, original);
    } else if (holders.get(number) == null && !reassigned.contains(variable)) {
      boolean isLength =
          value instanceof Expr.Length e
              && e.array() instanceof Expr.Read array
              && !reassigned.contains(array.variable());
      holders.set(number, isLength ? value : new Expr.Read(variable));
      held.add(number);
    }
  }

  /** Rewrites code that may not run, or not to its end, and forgets what it has established. */
  private <T> T scoped(Supplier<T> code) {
    int heldBefore = held.size();
    int setBefore = set.size();
    T result = code.get();
    while (held.size() > heldBefore) {
      holders.set(held.remove(held.size() - 1), null);
    }
    forget(set.subList(setBefore, set.size()));
    return result;
  }

  private void forget(Collection<Variable> changed) {
    for (Variable variable : changed) {
      variables.put(variable, fresh());
    }
  }

  private List<Stmt> scope(List<Stmt> statements) {
    return statements.isEmpty() ? statements : scoped(() -> statements(statements));
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    int before = operands.size();
    if (node instanceof Stmt.If s) {
      Expr condition = expression(s.condition());
      if (condition instanceof Constant known) {
        out.addAll(statements(known.bits() != 0 ? s.whenTrue() : s.whenFalse()));
      } else {
        List<Stmt> first = scope(s.whenTrue());
        List<Stmt> second = scope(s.whenFalse());
        boolean isNeedless = first.equals(second) && Exprs.isWhollyPure(condition);
        out.addAll(isNeedless ? first : List.of(new Stmt.If(condition, first, second)));
      }
    } else {
      out.add(statement(node));
    }
    operands.subList(before, operands.size()).clear();
  }

  @Override
  public Stmt statement(Stmt node) {
    if (node instanceof Stmt.Declare s) {
      Expr value = s.value() == null ? null : expression(s.value());
      declare(s.variable(), value == null ? fresh() : lastNumber(), value);
      return new Stmt.Declare(s.variable(), value);
    } else if (node instanceof Stmt.Assign s) {
      Expr value = expression(s.value());
      variables.put(s.variable(), lastNumber());
      set.add(s.variable());
      return new Stmt.Assign(s.variable(), value);
    } else if (node instanceof Stmt.Loop s) {
      forget(Nodes.assigned(List.of(s)));
      return new Stmt.Loop(
          s.label(),
          s.testsFirst(),
          scoped(() -> expression(s.test())),
          scope(s.body()),
          scope(s.update()));
    } else if (node instanceof Stmt.Block s) {
      return new Stmt.Block(s.label(), scope(s.body()));
    } else if (node instanceof Stmt.Switch s) {
      Expr selector = expression(s.selector());
      List<Stmt.Case> cases = new ArrayList<>();
      for (Stmt.Case choice : s.cases()) {
        cases.add(new Stmt.Case(choice.keys(), choice.isDefault(), scope(choice.body())));
      }
      return new Stmt.Switch(s.label(), selector, List.copyOf(cases));
    }
    return super.statement(node);
  }

  private int lastNumber() {
    int number = operands.get(operands.size() - 1);
    return number == UNIQUE ? fresh() : number;
  }

  /** Leaves the result's number among the operands. */
  @Override
  public Expr expression(Expr node) {
    int before = operands.size();
    Expr copy;
    if (node instanceof Expr.Conditional e) {
      Expr condition = expression(e.condition());
      if (condition instanceof Constant known) {
        operands.remove(before);
        return expression(known.bits() != 0 ? e.whenTrue() : e.whenFalse());
      }
      Expr whenTrue = scoped(() -> expression(e.whenTrue()));
      copy =
          new Expr.Conditional(
              e.type(), condition, whenTrue, scoped(() -> expression(e.whenFalse())));
    } else {
      copy =
          node instanceof Expr.Sequence
              ? scoped(() -> super.expression(node))
              : super.expression(node);
    }
    List<Integer> own = operands.subList(before, operands.size());
    Expr folded = Fold.of(copy);
    int number = number(folded, copy, own);
    own.clear();
    operands.add(number);
    Expr holder = number == UNIQUE ? null : holders.get(number);
    if (holder == null && folded instanceof Expr.Read copied) {
      Expr.Read original = originals.get(copied.variable());
      boolean isCurrent =
          original != null && Objects.equals(variables.get(original.variable()), number);
      holder = isCurrent ? original : null;
    }
    // A component costs no more than a variable, and later passes know some by their place.
    return holder == null || folded instanceof Expr.Field ? folded : holder;
  }

  /** Takes the numbers of the operands that the node had before it was folded. */
  private int number(Expr folded, Expr node, List<Integer> own) {
    if (folded instanceof Expr.Read read) {
      return requireNonNull(variables.get(read.variable()));
    } else if (folded instanceof Constant constant) {
      int number = number(new Shape(constant.bits(), constant.type(), List.of()));
      holders.set(number, constant);
      return number;
    } else if (folded != node) {
      List<Node> children = Nodes.children(node);
      for (int i = 0; i < children.size(); i++) {
        if (children.get(i) == folded) {
          return own.get(i);
        }
      }
      return UNIQUE;
    } else if (!Exprs.isPure(node) || own.contains(UNIQUE) || own.isEmpty()) {
      return UNIQUE;
    }
    Object operation =
        node instanceof Expr.Operation e
            ? e.operator()
            : node instanceof Expr.Field e ? e.index() : node.getClass();
    return number(new Shape(operation, node.type(), List.copyOf(own)));
  }

  private int number(Shape shape) {
    Integer number = shapes.get(shape);
    if (number == null) {
      number = fresh();
      shapes.put(shape, number);
    }
    return number;
  }
}
