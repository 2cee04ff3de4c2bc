package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Proves values to be the same in all work-items of a group, or of each sub-group. A condition
 * around a collective statement counts as such from there on, since the team leaves if it is not.
 */
final class Uniformity {
  private static final Set<Builtin> OWN_PLACES =
      EnumSet.of(Builtin.LOCAL_ID, Builtin.GLOBAL_ID, Builtin.ITEM_INDEX);
  private static final Set<Builtin> AGREED =
      EnumSet.of(Builtin.COUNT, Builtin.BALLOT, Builtin.REDUCE, Builtin.BROADCAST);

  final Collectives collectives;

  /** Null if the team is the group. */
  private final @Nullable SubGroupIds subGroup;

  private final Set<Variable> varying = new HashSet<>();

  /** The functions whose result depends on their arguments alone. */
  private final Set<String> formulas = new HashSet<>();

  /** The element types of the parameters that are written, through which any of them may be. */
  private final Set<Type> written;

  /** Where some work-items may be jumping to, while the others go on. */
  private final Set<Label> pending = new HashSet<>();

  private Uniformity(Program program, Collectives collectives, @Nullable SubGroupIds subGroup) {
    this.collectives = collectives;
    this.subGroup = subGroup;
    List<Variable> parameters = program.kernel().parameters();
    written =
        ArrayUse.of(program).written().stream()
            .map(p -> ((ArrayType) parameters.get(p).type()).innermost())
            .collect(Collectors.toSet());
    for (Function function : program.functions().values()) {
      if (Nodes.find(Expr.class, function.body()).stream().noneMatch(this::variesItself)) {
        formulas.add(function.id());
      }
    }
    int known;
    do {
      known = varying.size();
      walk(program.kernel().body());
    } while (varying.size() > known);
  }

  static Uniformity inGroup(Program program, Collectives collectives) {
    return new Uniformity(program, collectives, null);
  }

  static Uniformity inSubGroups(Program program, KernelSpec spec) {
    List<Stmt> body = program.kernel().body();
    return new Uniformity(program, new Collectives(body), new SubGroupIds(body, spec));
  }

  boolean holdsFor(Expr value) {
    if (value instanceof Expr.Intrinsic e && e.builtin().kind() == Builtin.Kind.TEAM) {
      return AGREED.contains(e.builtin()) && (subGroup != null || !e.isOnSubGroup());
    } else if (subGroup != null && subGroup.isSameInEach(value)) {
      return true;
    }
    return value instanceof Expr.Read read
        ? !varying.contains(read.variable())
        : !variesItself(value)
            && Nodes.children(value).stream().allMatch(part -> holdsFor((Expr) part));
  }

  /** Whether a statement is collective, and has a condition of its own that may differ. */
  boolean mayPartAt(Stmt statement) {
    Expr condition = condition(statement);
    return condition != null && collectives.contains(statement) && !holdsFor(condition);
  }

  private boolean variesItself(Expr node) {
    if (node instanceof Expr.Field e) {
      return Teams.isTeam(e.record().type()) && OWN_PLACES.contains(Teams.meaning(e));
    } else if (node instanceof Expr.Load e) {
      ArrayType array = (ArrayType) e.array().type();
      return !array.origins().stream()
          .allMatch(
              o ->
                  o instanceof Origin.Fixed fixed
                      ? fixed.isTable()
                      : o instanceof Origin.Argument && !written.contains(array.innermost()));
    }
    return node instanceof Expr.Intrinsic
        || (node instanceof Expr.Call call && !formulas.contains(call.function()));
  }

  private void walk(List<Stmt> statements) {
    for (Stmt statement : statements) {
      List<Stmt> parts =
          Nodes.children(statement).stream()
              .filter(Stmt.class::isInstance)
              .map(Stmt.class::cast)
              .toList();
      if (!collectives.contains(statement) || parts.isEmpty()) {
        takeWhole(statement);
      } else if (statement instanceof Stmt.Loop loop) {
        walk(loop.body());
        pending.remove(loop.label());
        walk(loop.update());
      } else {
        walk(parts);
        pending.remove(Labels.of(statement));
      }
    }
  }

  /** If any condition in a statement varies, so does all that it sets. */
  private void takeWhole(Stmt whole) {
    List<Stmt> parts = Nodes.find(Stmt.class, whole);
    boolean splits =
        !pending.isEmpty()
            || parts.stream().map(Uniformity::condition).anyMatch(c -> c != null && !holdsFor(c));
    for (Stmt part : parts) {
      if (part instanceof Stmt.Assign s && (splits || !holdsFor(s.value()))) {
        varying.add(s.variable());
      } else if (part instanceof Stmt.Declare s && s.value() != null && !holdsFor(s.value())) {
        varying.add(s.variable());
      }
    }
    if (splits && !collectives.contains(whole)) {
      pending.addAll(Collectives.exits(whole));
    }
  }

  static @Nullable Expr condition(Stmt statement) {
    if (statement instanceof Stmt.If s) {
      return s.condition();
    } else if (statement instanceof Stmt.Loop s) {
      return s.test();
    }
    return statement instanceof Stmt.Switch s ? s.selector() : null;
  }
}
