package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Expr.BuildValue.PARTS;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.LoopNest;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets {@code PARTS} groups share the loops of a few indices. The kernel is then launched once for
 * each loop, and once more for what it stores outside them. Each launch runs the code between the
 * loops again, and takes the results of earlier loops from global memory.
 */
final class Phases {
  private static final Expr IS_WHOLE = op(PARTS, EQUAL, 1);

  final Expr.Read phase;

  /** This group's number among those that share its indices. */
  final Expr.Read part;

  /** The index's number among those of the launch. */
  final Expr.Read owner;

  /** Eight bytes for each index, each of its results and each part. */
  final Expr.Read results;

  private final List<SharedLoop> loops;
  private final Position position;
  private final int count;

  private Phases(Team team, List<SharedLoop> loops, boolean storesOutside, Position position) {
    this.loops = loops;
    this.position = position;
    count = loops.size() + (storesOutside ? 1 : 0);
    phase = team.variable("phase", Primitive.INT);
    part = team.variable("part", Primitive.INT);
    owner = team.variable("owner", Primitive.INT);
    results = team.variable("results", Origin.Memory.GLOBAL.of(Primitive.LONG));
  }

  /** Returns null if a loop must stay in order, or the code between them cannot be run again. */
  static @Nullable Phases of(LoopNest nest, List<SharedLoop> loops, Team team) {
    if (nest.canFault()
        || loops.stream()
            .anyMatch(loop -> loop.parts() != null || loop.iterations().rounds() == null)) {
      return null;
    }
    Set<Node> inLoops = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Stmt.Loop> shared = loops.stream().map(SharedLoop::loop).toList();
    inLoops.addAll(Nodes.find(Node.class, shared));
    Set<Integer> storedInLoops = ArrayUse.stored(shared);
    Set<Integer> storedOutside = new HashSet<>();
    for (Node node : Nodes.inOrder(List.of(nest.body()))) {
      boolean loads = node instanceof Expr.Load e && e.isInnermost();
      if (!loads && !(node instanceof Stmt.Store)) {
        continue;
      }
      Set<Integer> arrays = ArrayUse.parameters(Stream.of((Expr) Nodes.children(node).get(0)));
      boolean isInLoop = inLoops.contains(node);
      if (((loads || isInLoop) && !Collections.disjoint(arrays, storedOutside))
          || (loads && !isInLoop && !Collections.disjoint(arrays, storedInLoops))) {
        return null;
      } else if (!loads && !isInLoop) {
        storedOutside.addAll(arrays);
      }
    }
    return new Phases(team, loops, !storedOutside.isEmpty(), nest.kernel().position());
  }

  int count() {
    return count;
  }

  int resultCount() {
    return resultsBefore(loops.size());
  }

  private int resultsBefore(int loop) {
    return loops.subList(0, loop).stream().mapToInt(each -> each.folds().size()).sum();
  }

  /** Whether this group has anything to do. */
  Expr takesPart() {
    return Exprs.or(IS_WHOLE, Exprs.or(op(phase, LESS, loops.size()), op(part, EQUAL, 0)));
  }

  /** Whether the stores outside the loops are to be made. */
  Expr isLast() {
    return Exprs.or(IS_WHOLE, op(phase, EQUAL, loops.size()));
  }

  /** Whether a loop is to be run. */
  Expr runs(SharedLoop loop) {
    return Exprs.or(IS_WHOLE, endsAfter(loop));
  }

  Expr endsAfter(SharedLoop loop) {
    return Exprs.and(Exprs.not(IS_WHOLE), op(phase, EQUAL, number(loop)));
  }

  Expr read(SharedLoop loop, Variable variable, Expr ofPart) {
    return load(memory(variable), at(loop, variable, ofPart));
  }

  Stmt write(SharedLoop loop, Variable variable) {
    return store(memory(variable), at(loop, variable, part), new Expr.Read(variable));
  }

  @SuppressWarnings("ReferenceEquality") // Two loops may look alike.
  private int number(SharedLoop loop) {
    return (int) loops.stream().takeWhile(earlier -> earlier != loop).count();
  }

  private Expr memory(Variable variable) {
    Type type = Origin.Memory.GLOBAL.of(variable.type());
    return type.equals(results.type()) ? results : new Expr.View(type, results, position);
  }

  private Expr at(SharedLoop loop, Variable variable, Expr ofPart) {
    int result = resultsBefore(number(loop)) + loop.exchanged().indexOf(variable);
    Expr first = op(op(op(owner, MULTIPLY, resultCount()), ADD, result), MULTIPLY, PARTS);
    return op(op(first, ADD, ofPart), MULTIPLY, Long.BYTES / variable.type().bytes());
  }
}
