package dev.kilncl.processor.heap;

import static dev.kilncl.processor.ir.Shorthand.assign;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each component of a record's variable one of its own, and a variable that is set again in
 * the list that declares it a new one. Constants and copies then get through objects as through
 * numbers.
 */
public final class SplitRecords extends Rewriter {
  private final Locals locals;

  /** For each variable that has been split or replaced, its value as one of variables. */
  private final Map<Variable, Expr> values = new HashMap<>();

  private SplitRecords(Function function) {
    locals = new Locals(function);
  }

  public static Function run(Function function) {
    Function flat = Unnest.run(function, node -> false);
    Function split = new SplitRecords(flat).rewrite(flat);
    return new Renumber(new Locals(split)).rewrite(split);
  }

  private static boolean isSplit(Type type) {
    return type instanceof RecordType && !Teams.isTeam(type);
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.Read read) {
      return values.getOrDefault(read.variable(), node);
    }
    return node instanceof Expr.Field e
        ? part(expression(e.record()), e.index())
        : super.expression(node);
  }

  private static Expr part(Expr record, int index) {
    if (record instanceof Expr.Construct made && Exprs.isWhollyPure(made)) {
      return made.components().get(index);
    } else if (record instanceof Expr.Sequence e) {
      return new Expr.Sequence(e.statements(), part(e.value(), index));
    } else if (record instanceof Expr.Conditional e) {
      return Exprs.conditional(
          e.condition(), part(e.whenTrue(), index), part(e.whenFalse(), index));
    }
    return new Expr.Field(
        ((RecordType) record.type()).components().get(index).type(), record, index);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    if (node instanceof Stmt.Declare s && isSplit(s.variable().type())) {
      Expr value = s.value() == null ? null : expression(s.value());
      values.put(s.variable(), declare(s.variable().name(), s.variable().type(), value, out));
    } else if (node instanceof Stmt.Assign s && values.containsKey(s.variable())) {
      // All components are computed before the first is set.
      set(
          values.get(s.variable()),
          declare(s.variable().name(), s.variable().type(), expression(s.value()), out),
          out);
    } else {
      super.append(node, out);
    }
  }

  /** Declares a variable for each leaf of a value, and returns the value as made of those. */
  private Expr declare(String name, Type type, @Nullable Expr value, List<Stmt> out) {
    if (!isSplit(type)) {
      Variable leaf = locals.variable(name, type);
      out.add(new Stmt.Declare(leaf, value));
      return new Expr.Read(leaf);
    } else if (value instanceof Expr.Sequence e) {
      out.addAll(e.statements());
      return declare(name, type, e.value(), out);
    } else if (value instanceof Expr.Conditional e) {
      Expr leaves = declare(name, type, null, out);
      List<Stmt> first = new ArrayList<>();
      List<Stmt> second = new ArrayList<>();
      set(leaves, declare(name, type, e.whenTrue(), first), first);
      set(leaves, declare(name, type, e.whenFalse(), second), second);
      out.add(new Stmt.If(e.condition(), first, second));
      return leaves;
    }
    Expr whole =
        value == null || value instanceof Expr.Construct || value instanceof Expr.Read
            ? value
            : locals.hold(name, value, out);
    RecordType record = (RecordType) type;
    List<Expr> leaves = new ArrayList<>();
    for (RecordType.Component component : record.components()) {
      int i = leaves.size();
      Expr part =
          whole == null
              ? null
              : whole instanceof Expr.Construct made
                  ? made.components().get(i)
                  : new Expr.Field(component.type(), whole, i);
      String own = name.contains(".") ? name.substring(0, name.indexOf('.')) : name;
      leaves.add(
          declare(
              own + "." + component.name().replaceAll("[^A-Za-z0-9]", ""),
              component.type(),
              part,
              out));
    }
    return new Expr.Construct(record, List.copyOf(leaves));
  }

  private static void set(Expr leaves, Expr values, List<Stmt> out) {
    if (leaves instanceof Expr.Construct made) {
      for (int i = 0; i < made.components().size(); i++) {
        set(made.components().get(i), ((Expr.Construct) values).components().get(i), out);
      }
    } else {
      out.add(assign((Expr.Read) leaves, values));
    }
  }

  /** Makes a declaration of each assignment that stands in the same list as its variable's. */
  private static final class Renumber extends Rewriter {
    private final Locals locals;
    private final Map<Variable, Variable> current = new HashMap<>();

    Renumber(Locals locals) {
      this.locals = locals;
    }

    @Override
    protected Variable variable(Variable variable) {
      return current.getOrDefault(variable, variable);
    }

    @Override
    public List<Stmt> statements(List<Stmt> code) {
      Set<Variable> own = new HashSet<>();
      List<Stmt> out = new ArrayList<>();
      for (Stmt statement : code) {
        if (statement instanceof Stmt.Assign s && own.contains(s.variable())) {
          Expr value = expression(s.value());
          current.put(s.variable(), locals.hold(s.variable().name(), value, out).variable());
        } else {
          out.add(statement(statement));
        }
        if (statement instanceof Stmt.Declare s) {
          own.add(s.variable());
        }
      }
      return List.copyOf(out);
    }
  }
}
