package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.Distribution;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.nest.Memory;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Cuts loops along a row into chunks, of which a CPU can make vectors although the loop carries a
 * floating value. A fold that no order changes gets a result for each place in a chunk. Any other
 * loop first computes a chunk's terms, and then takes them in Java's order.
 *
 * <p>The function has the parameters and the result of one for strips, and runs one index.
 */
public final class ChunkLoops extends Rewriter {
  private static final int CHUNK = 64;
  private static final int MAX_STAGED_BYTES = 64;

  /** Writes the code for one round, by its place in a chunk. */
  private interface Part {
    List<Stmt> at(Expr place);
  }

  private final LoopNest nest;
  private final Trace trace;
  private final Locals locals;
  private final Staging memory;
  private final Terms terms;
  private Term test;
  private boolean hasChunks;

  private ChunkLoops(LoopNest nest, Trace trace) {
    this.nest = nest;
    this.trace = trace;
    locals = new Locals(nest.kernel());
    memory = new Staging(Origin.Memory.PRIVATE, locals);
    terms = nest.plan().terms();
    test = nest.plan().ifDisjoint(nest.fast().test());
  }

  /** Returns null if no loop would gain. */
  public static Plan.@Nullable Version run(LoopNest nest, Trace trace) {
    ChunkLoops pass = new ChunkLoops(nest, trace);
    List<Stmt> code = new ArrayList<>(pass.statements(List.of(nest.body())));
    if (!pass.hasChunks || pass.memory.bytes() > MAX_STAGED_BYTES) {
      return null;
    }
    code.add(new Stmt.Return(Expr.Constant.of(1)));
    Memory memory = new Memory();
    memory.addAll(pass.memory.parameters(), Expr.Constant.of(CHUNK));
    Expr.Read lanes = new Expr.Read(pass.locals.variable("lanes", Primitive.INT));
    return nest.version(
        Schedule.of(Schedule.Walk.CHUNKS, CHUNK, 1), pass.test, List.of(lanes), memory, code);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    SharedLoop loop =
        node instanceof Stmt.Loop s && !Nodes.any(s.body(), Stmt.Loop.class::isInstance)
            ? SharedLoop.of(s, nest, trace, locals)
            : null;
    if (loop == null || loop.iterations().rounds() == null || !gains(loop)) {
      super.append(node, out);
      return;
    }
    hasChunks = true;
    test = terms.and(test, loop.iterations().test());
    Expr rounds = loop.rounds(terms);
    Map<Variable, Expr> slots = loop.slots(memory);
    Distribution parts = loop.parts();
    if (parts == null) {
      folded(loop, slots, rounds, out);
    } else {
      List<Part> all =
          List.of(
              place -> parts.before(slots, place),
              place -> parts.inOrder(slots, place),
              place -> parts.after(slots, place));
      out.add(inChunks(loop, rounds, all.subList(0, parts.after().isEmpty() ? 2 : 3)));
    }
    out.add(new Stmt.Assign(loop.counter(), loop.counterAt(rounds)));
  }

  /**
   * A driver makes vectors of integer folds itself, and a cheap term hides behind a sum's latency.
   */
  private static boolean gains(SharedLoop loop) {
    Distribution parts = loop.parts();
    return loop.iterations().alongRows() > 0
        && (parts == null
            ? loop.folds().keySet().stream()
                .anyMatch(variable -> ((Primitive) variable.type()).isFloating())
            : Nodes.any(parts.before(), Distribution::isCostly));
  }

  private void folded(SharedLoop loop, Map<Variable, Expr> slots, Expr rounds, List<Stmt> out) {
    loop.folds()
        .forEach(
            (variable, operator) -> {
              Expr.Read place = new Expr.Read(locals.variable("place", Primitive.INT));
              Expr identity = operator.identity((Primitive) variable.type());
              out.add(
                  counting(
                      locals,
                      place,
                      Expr.Constant.of(CHUNK),
                      List.of(store(requireNonNull(slots.get(variable)), place, identity))));
            });
    Part round =
        place -> {
          List<Stmt> code = new ArrayList<>();
          loop.exchanged()
              .forEach(
                  v -> code.add(new Stmt.Declare(v, load(requireNonNull(slots.get(v)), place))));
          code.addAll(loop.body());
          loop.exchanged()
              .forEach(v -> code.add(store(requireNonNull(slots.get(v)), place, new Expr.Read(v))));
          return code;
        };
    out.add(inChunks(loop, rounds, List.of(round)));
    loop.folds()
        .forEach(
            (variable, operator) -> {
              Expr results = requireNonNull(slots.get(variable));
              for (int half = CHUNK / 2; half > 0; half /= 2) {
                Expr.Read place = new Expr.Read(locals.variable("place", Primitive.INT));
                Expr both =
                    Exprs.apply(
                        operator, load(results, place), load(results, op(place, ADD, half)));
                out.add(
                    counting(
                        locals,
                        place,
                        Expr.Constant.of(half),
                        List.of(store(results, place, both))));
              }
              out.add(
                  new Stmt.Assign(
                      variable,
                      Exprs.apply(
                          operator, new Expr.Read(variable), load(results, Expr.Constant.of(0)))));
            });
  }

  /** Runs each part for all rounds of a chunk before the next. */
  private Stmt inChunks(SharedLoop loop, Expr rounds, List<Part> parts) {
    Expr.Read base = new Expr.Read(locals.variable("base", Primitive.INT));
    List<Stmt> chunk = new ArrayList<>();
    Expr count = locals.hold("count", op(op(rounds, SUBTRACT, base), MIN, CHUNK), chunk);
    for (Part part : parts) {
      Expr.Read place = new Expr.Read(locals.variable("place", Primitive.INT));
      chunk.add(
          counting(
              locals, place, count, loop.at(loop.counterAt(op(base, ADD, place)), part.at(place))));
    }
    return counting(locals, base, Expr.Constant.of(0), rounds, Expr.Constant.of(CHUNK), chunk);
  }
}
