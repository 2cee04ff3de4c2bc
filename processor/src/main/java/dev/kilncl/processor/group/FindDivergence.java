package dev.kilncl.processor.group;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.ir.Constants;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the conditions around collective statements that provably differ, by running the first
 * group, and then each of its sub-groups, as far as that depends on ids and constants alone. Also
 * finds shared arrays that are made in loops.
 */
public final class FindDivergence {
  private static final int MAX_ITEMS = 1024;

  /** How many statements are run, after which each loop's body is visited only once. */
  private static final int MAX_STEPS = 2000;

  private final KernelSpec spec;
  private final String team;
  private final int first;
  private final int items;
  private final Collectives collectives;
  private final List<Problem> problems = new ArrayList<>();
  private Map<Variable, @Nullable Constant[]> values = new HashMap<>();
  private final Deque<Position> calls = new ArrayDeque<>();
  private Position line;
  private int steps;

  /** Counts the places where it is not known which way the work-items went. */
  private int guesses;

  private FindDivergence(
      Function kernel, KernelSpec spec, Collectives collectives, int first, int most) {
    this.spec = spec;
    this.collectives = collectives;
    this.first = first;
    team = most == Teams.SUB_GROUP_SIZE ? "sub-group" : "group";
    items = Math.min(spec.groupItems() - first, most);
    line = kernel.position();
  }

  public static List<Problem> run(LinkedKernel kernel) {
    return kernel.spec().isGroup()
        ? run(GatherCollectives.preview(kernel.program(), kernel.spec()), kernel.spec())
        : List.of();
  }

  private static List<Problem> run(Program program, KernelSpec spec) {
    List<Stmt> body = program.kernel().body();
    List<Problem> problems = new ArrayList<>();
    for (Expr.NewArray array : Nodes.find(Expr.NewArray.class, Nodes.find(Stmt.Loop.class, body))) {
      if (array.type().isShared()) {
        problems.add(
            new Problem(
                Code.LOCAL_IN_LOOP, "A group's local array is made in a loop", array.position()));
      }
    }
    List<Problem> found =
        inTeams(program, spec, Uniformity.inGroup(program, Collectives.ofGroup(body)), MAX_ITEMS);
    problems.addAll(
        found.isEmpty()
            ? inTeams(program, spec, Uniformity.inSubGroups(program, spec), Teams.SUB_GROUP_SIZE)
            : found);
    return List.copyOf(problems);
  }

  /** Returns the problems of the first team of this size that has any. */
  private static List<Problem> inTeams(
      Program program, KernelSpec spec, Uniformity uniformity, int size) {
    Function kernel = program.kernel();
    if (Nodes.find(Stmt.class, kernel.body()).stream().anyMatch(uniformity::mayPartAt)) {
      for (int first = 0; first < Math.min(spec.groupItems(), MAX_ITEMS); first += size) {
        FindDivergence pass = new FindDivergence(kernel, spec, uniformity.collectives, first, size);
        pass.execute(kernel.body());
        if (!pass.problems.isEmpty()) {
          return pass.problems;
        }
      }
    }
    return List.of();
  }

  /** Returns the jump that all work-items take, if any. */
  private @Nullable Stmt execute(List<Stmt> statements) {
    boolean someMayHaveLeft = false;
    for (Stmt statement : statements) {
      steps++;
      line = statement instanceof Stmt.Line s ? s.position() : line;
      if (statement instanceof Stmt.Declare s) {
        set(s.variable(), s.value());
      } else if (collectives.contains(statement)) {
        Stmt jump = collective(statement);
        if (jump != null) {
          return jump;
        }
      } else if (statement instanceof Stmt.Assign s && !someMayHaveLeft) {
        set(s.variable(), s.value());
      } else {
        forget(statement);
        someMayHaveLeft |= !Collectives.exits(statement).isEmpty();
      }
    }
    guesses += someMayHaveLeft ? 1 : 0;
    return null;
  }

  private @Nullable Stmt collective(Stmt node) {
    if (node instanceof Stmt.If s) {
      Constant taken = decide(s.condition());
      if (taken != null) {
        return execute(taken.bits() != 0 ? s.whenTrue() : s.whenFalse());
      }
      Map<Variable, @Nullable Constant[]> before = new HashMap<>(values);
      execute(s.whenTrue());
      values = before;
      execute(s.whenFalse());
      forget(s);
    } else if (node instanceof Stmt.Block s) {
      int before = guesses;
      Stmt jump = Inline.isCall(s) ? call(s) : execute(s.body());
      if (guesses > before) {
        forget(s);
        return null;
      }
      return new Stmt.Break(s.label()).equals(jump) ? null : jump;
    } else if (node instanceof Stmt.Loop s) {
      loop(s);
    }
    return Labels.isJump(node) ? node : null;
  }

  private @Nullable Stmt call(Stmt.Block inlined) {
    calls.push(line);
    Stmt jump = execute(inlined.body());
    calls.pop();
    return jump;
  }

  private void loop(Stmt.Loop loop) {
    Position start = line;
    int before = guesses;
    boolean tests = loop.testsFirst();
    do {
      line = start;
      if (tests && Constant.FALSE.equals(decide(loop.test()))) {
        break;
      }
      tests = true;
      Stmt jump = execute(loop.body());
      if (jump != null && !jump.equals(new Stmt.Continue(loop.label()))) {
        break;
      }
      execute(loop.update());
    } while (guesses == before && steps < MAX_STEPS);
    forget(loop);
  }

  /** Returns what a condition is for all work-items, if that is known. */
  private @Nullable Constant decide(Expr condition) {
    List<@Nullable Constant> each = Arrays.asList(evaluate(condition));
    int yes = each.indexOf(Constant.TRUE);
    int no = each.indexOf(Constant.FALSE);
    if (yes >= 0 && no >= 0) {
      String text =
          "Work-items "
              + (first + Math.min(yes, no))
              + " and "
              + (first + Math.max(yes, no))
              + " of a "
              + team
              + " go different ways here, around a barrier or another collective operation";
      problems.add(new Problem(Code.DIVERGENCE, text, line).calledFrom(calls));
    } else if (!each.contains(null)) {
      return each.get(0);
    }
    guesses++;
    return null;
  }

  private void set(Variable variable, @Nullable Expr value) {
    if (value != null && variable.type() instanceof Primitive type && type.isDiscrete()) {
      values.put(variable, evaluate(value));
    } else {
      values.remove(variable);
    }
  }

  private void forget(Stmt statement) {
    values.keySet().removeAll(Nodes.assigned(List.of(statement)));
  }

  private @Nullable Constant[] evaluate(Expr value) {
    @Nullable Constant[] each = new Constant[items];
    Arrays.setAll(each, item -> Constants.evaluate(value, leaf -> leaf(leaf, item)));
    return each;
  }

  private @Nullable Constant leaf(Expr node, int item) {
    if (node instanceof Expr.Read read) {
      @Nullable Constant[] each = values.get(read.variable());
      return each == null ? null : each[item];
    } else if (!(node instanceof Expr.Field field) || !Teams.isTeam(field.record().type())) {
      return null;
    } else {
      int dimension = field.index() % Teams.DIMENSIONS;
      int stride = spec.groupStride(dimension);
      int index = first + item;
      return switch (Teams.meaning(field)) {
        case ITEM_INDEX -> Constant.of(index);
        case LOCAL_ID, GLOBAL_ID -> Constant.of(index / stride % spec.groupSize(dimension));
        case GROUP_ID -> Constant.of(0);
        default -> null;
      };
    }
  }
}
