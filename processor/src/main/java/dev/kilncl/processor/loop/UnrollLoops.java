package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Constants;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Marks the loops of constant length that a GPU's compiler is told to unroll. A small local array
 * stays in registers only if every index into it is a constant, so its loops may grow much larger.
 */
public final class UnrollLoops extends Rewriter {
  private static final int MAX_TRIPS = 256;
  private static final int USUAL_LANES = 8;
  private static final long MAX_SIZE = 1500;
  private static final long MAX_SIZE_FOR_REGISTERS = 50_000;

  private final Set<Stmt> chosen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<String, Long> sizes = new HashMap<>();

  /** The local arrays that no unrolling brings into registers. */
  private final Set<Origin> inMemory = new HashSet<>();

  private UnrollLoops() {}

  public static Plan run(Plan plan) {
    return plan.mapVersions(version -> version.isFast() ? version.map(UnrollLoops::mark) : version);
  }

  private static Program mark(Program flat) {
    if (!flat.any(Stmt.Loop.class::isInstance)) {
      return flat;
    }
    UnrollLoops pass = new UnrollLoops();
    flat.functions().values().forEach(pass::findInMemory);
    for (Function function : flat.functions().values()) {
      pass.sizes.put(function.id(), pass.size(function.body(), new Constants(function)));
    }
    return pass.chosen.isEmpty() ? flat : flat.map(pass::rewrite);
  }

  /** Looks for indices that come from data, or that a loop without a counter moves. */
  private void findInMemory(Function function) {
    Set<Variable> moving = new HashSet<>();
    Predicate<Node> moves =
        node ->
            node instanceof Expr.Load load
                ? origins(load.array())
                    .noneMatch(o -> o instanceof Origin.Fixed fixed && fixed.isTable())
                : node instanceof Expr.Read read && moving.contains(read.variable());
    for (Node node : Nodes.find(Node.class, function.body())) {
      if (node instanceof Stmt.Loop loop && loop.update().isEmpty()) {
        moving.addAll(Nodes.carried(loop.body()));
      } else if (node instanceof Stmt.Declare s
          && s.value() != null
          && Nodes.any(s.value(), moves)) {
        moving.add(s.variable());
      } else if (node instanceof Expr.Load || node instanceof Stmt.Store) {
        List<Node> parts = Nodes.children(node);
        if (Nodes.any(parts.get(1), moves)) {
          origins(parts.get(0)).filter(UnrollLoops::isOwn).forEach(inMemory::add);
        }
      }
    }
  }

  /** Flat expressions hold no loops. */
  @Override
  public Expr expression(Expr node) {
    return node;
  }

  @Override
  public Stmt statement(Stmt node) {
    Stmt copy = super.statement(node);
    if (!(copy instanceof Stmt.Loop loop) || !chosen.contains(node)) {
      return copy;
    }
    List<Stmt> body = new ArrayList<>(loop.body());
    body.add(0, new Stmt.LoopHint(Stmt.LoopHint.Kind.UNROLL));
    return new Stmt.Loop(loop.label(), loop.testsFirst(), loop.test(), body, loop.update());
  }

  /** Counts nodes as they will be once calls are inlined and loops unrolled. */
  private long size(List<? extends Node> nodes, Constants constants) {
    long total = 0;
    Stmt.Declare counter = null;
    for (Node node : nodes) {
      long size =
          1
              + (node instanceof Expr.Read || node instanceof Constant
                  ? 0
                  : size(Nodes.children(node), constants));
      if (node instanceof Expr.Call call) {
        size += sizes.getOrDefault(call.function(), 0L);
      } else if (node instanceof Stmt.Loop loop && isOverLanes(counter, loop)) {
        chosen.add(loop);
        size *= USUAL_LANES;
      } else if (node instanceof Stmt.Loop loop && counter != null) {
        long trips = counts(counter, loop, constants).size() - 1L;
        if (trips > 1 && trips * size <= mostSize(loop)) {
          chosen.add(loop);
          size *= trips;
        }
      }
      counter = node instanceof Stmt.Declare s ? s : null;
      if (counter != null) {
        constants.note(counter);
      }
      total = Math.min(total + size, Integer.MAX_VALUE);
    }
    return total;
  }

  /**
   * Returns the counter's value at each test of a loop that nothing else ends, or none if those are
   * not known or are too many.
   */
  static List<Constant> counts(Stmt.Declare counter, Stmt.Loop loop, Constants constants) {
    if (counter.value() == null
        || !loop.testsFirst()
        || loop.update().size() != 1
        || !(loop.update().get(0) instanceof Stmt.Assign update)
        || !update.variable().equals(counter.variable())
        || Nodes.assigned(loop.body()).contains(counter.variable())) {
      return List.of();
    }
    List<Constant> counts = new ArrayList<>();
    Constant value = constants.of(counter.value());
    while (counts.size() <= MAX_TRIPS && value != null) {
      Constant now = value;
      counts.add(now);
      Constants.Leaves leaves =
          leaf -> Nodes.isRead(leaf, counter.variable()) ? now : constants.of(leaf);
      Constant goesOn = Constants.evaluate(loop.test(), leaves);
      if (!Constant.TRUE.equals(goesOn)) {
        return goesOn == null ? List.of() : counts;
      }
      value = Constants.evaluate(update.value(), leaves);
    }
    return List.of();
  }

  /** Whether a loop runs from a constant to a size that the runtime chooses. */
  private static boolean isOverLanes(Stmt.@Nullable Declare counter, Stmt.Loop loop) {
    return counter != null
        && counter.value() instanceof Constant
        && loop.test() instanceof Expr.Operation test
        && test.operator() == Operator.LESS
        && Nodes.isRead(test.left(), counter.variable())
        && Exprs.isBuilt(test.right());
  }

  private long mostSize(Stmt.Loop loop) {
    if (origins(loop).anyMatch(o -> o == Origin.Memory.PRIVATE || fitsRegisters(o))) {
      return MAX_SIZE_FOR_REGISTERS;
    }
    return origins(loop).anyMatch(inMemory::contains) ? 0 : MAX_SIZE;
  }

  private boolean fitsRegisters(Origin origin) {
    return isOwn(origin)
        && ((Origin.Fixed) origin).length() <= ArrayType.MAX_IN_REGISTERS
        && !inMemory.contains(origin);
  }

  private static Stream<Origin> origins(Node code) {
    return Nodes.find(Expr.class, code).stream().flatMap(value -> value.type().allOrigins());
  }

  private static boolean isOwn(Origin origin) {
    return origin instanceof Origin.Fixed array && !array.isTable();
  }
}
