package dev.kilncl.processor.team;

import dev.kilncl.processor.dependence.Iterations;
import dev.kilncl.processor.dependence.Runs;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.nest.Predication;
import dev.kilncl.processor.nest.Speculation;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The loops of a nest that a {@link Team} shares, and whether that gains anything.
 *
 * @param around the loops around those, which all lanes run together
 * @param depth the most rounds that a lane has room for
 */
record TeamLoops(
    List<SharedLoop> shared,
    IdentityHashMap<Stmt.Loop, Iterations> around,
    Term test,
    Schedule.Walk walk,
    int depth) {
  private static final int MAX_DEPTH = 64;
  private static final int MIN_DEPTH = 4;
  private static final int MOST_LOOPS = 8;

  /** For each work-item. A group then takes about 20 KiB, and a unit holds enough of them. */
  private static final int MAX_STAGED_BYTES = 64;

  /** For each team. */
  private static final int MAX_HANDED_BYTES = 160;

  /** Of a loop's rounds in a chunk together. */
  private static final int MAX_SIZE = 4000;

  /** Returns null if no loop can be shared, or none would gain. */
  static @Nullable TeamLoops of(LoopNest nest, Trace trace, Locals locals) {
    Finder found = new Finder(nest, trace, locals);
    found.add(List.of(nest.body()));
    List<SharedLoop> loops = found.shared;
    int alongRows = loops.stream().mapToInt(loop -> loop.iterations().alongRows()).sum();
    int downColumns = loops.stream().mapToInt(loop -> loop.iterations().downColumns()).sum();
    long searches =
        loops.stream().filter(loop -> loop.sought(nest) != null && loop.walks()).count();
    if (alongRows + downColumns == 0
        || loops.size() > MOST_LOOPS
        || searches < nest.sought().size()
        || !Speculation.isRepeatable(List.of(nest.body()), nest)) {
      return null;
    }
    List<SharedLoop> segments = new ArrayList<>();
    loops.forEach(loop -> Optional.ofNullable(SegmentLoop.of(loop, nest)).ifPresent(segments::add));
    Schedule.Walk walk =
        segments.size() == loops.size() && nest.sought().isEmpty()
            ? Schedule.Walk.SEGMENTS
            : alongRows >= downColumns ? Schedule.Walk.ROW_TEAMS : Schedule.Walk.COLUMN_TEAMS;
    List<SharedLoop> shared = walk == Schedule.Walk.SEGMENTS ? segments : loops;
    int depth = depth(nest, shared);
    return depth < MIN_DEPTH ? null : new TeamLoops(shared, found.around, found.test, walk, depth);
  }

  private static final class Finder {
    final List<SharedLoop> shared = new ArrayList<>();
    final IdentityHashMap<Stmt.Loop, Iterations> around = new IdentityHashMap<>();
    Term test;

    private final LoopNest nest;
    private final Trace trace;
    private final Locals locals;

    Finder(LoopNest nest, Trace trace, Locals locals) {
      this.nest = nest;
      this.trace = trace;
      this.locals = locals;
      test = nest.plan().ifDisjoint(nest.fast().test());
    }

    /** Takes the loops inside one that walks neither a row nor a column itself. */
    void add(List<Stmt> code) {
      for (Stmt.Loop candidate : Predication.outermost(code)) {
        SharedLoop loop = SharedLoop.of(candidate, nest, trace, locals);
        boolean walks = loop != null && loop.walks();
        Iterations outer =
            walks || Labels.endsEarly(candidate) || Labels.isContinued(candidate)
                ? null
                : Iterations.inOrder(trace, candidate);
        int before = shared.size();
        if (outer != null) {
          add(candidate.body());
        }
        if (outer != null && shared.size() > before) {
          around.put(candidate, outer);
          test = nest.plan().terms().and(test, outer.test());
        } else if (loop != null) {
          shared.add(loop);
          test = nest.plan().terms().and(test, loop.iterations().test());
        }
      }
    }
  }

  /** Returns 0 if the ordered parts need too much. */
  private static int depth(LoopNest nest, List<SharedLoop> loops) {
    Staging staged = new Staging(Origin.Memory.LOCAL, new Locals());
    int depth = MAX_DEPTH;
    int handed = 0;
    for (SharedLoop loop : loops) {
      loop.slots(staged);
      depth = Math.min(depth, MAX_SIZE / Nodes.find(Node.class, loop.loop()).size());
      for (Variable variable :
          loop.parts() == null ? Set.<Variable>of() : OrderedLoop.needs(loop, nest)) {
        handed +=
            variable.type() instanceof Primitive ? variable.type().bytes() : MAX_HANDED_BYTES + 1;
      }
    }
    int room = MAX_STAGED_BYTES / Math.max(1, staged.bytes());
    if (handed > MAX_HANDED_BYTES || room == 0) {
      return 0;
    }
    return Integer.highestOneBit(handed > 0 ? Math.min(depth, room) : depth);
  }

  boolean isOrdered() {
    return shared.stream().anyMatch(loop -> loop.parts() != null);
  }

  /** The most rounds that one of the loops has, or null if the host cannot tell. */
  @Nullable Term rounds(Terms terms) {
    Term most = terms.constant(0);
    for (SharedLoop loop : shared) {
      if (loop.iterations().rounds() == null) {
        return null;
      }
      most = terms.max(most, loop.iterations().rounds());
    }
    return most;
  }

  Runs runs() {
    return walk == Schedule.Walk.ROW_TEAMS
        ? shared.stream().map(loop -> loop.iterations().runs()).reduce(Runs::and).orElseThrow()
        : Runs.NONE;
  }

  /** How many bytes a round loads at most. */
  int bytes() {
    return shared.stream().mapToInt(loop -> loop.iterations().bytes()).max().orElse(0);
  }
}
