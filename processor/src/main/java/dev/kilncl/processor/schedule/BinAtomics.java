package dev.kilncl.processor.schedule;

import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.store;

import dev.kilncl.processor.dependence.Runs;
import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.tile.JamIndices;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Gathers the atomic updates of short arrays in bins, where they do not queue up behind others: a
 * GPU's group in local memory, and a CPU's core in memory of its own, without atomics. Nothing can
 * tell, if the kernel applies just one operation to such an array and uses no atomic's result. The
 * kernel's function gets a parameter for each array's bins.
 */
public final class BinAtomics extends Rewriter {
  /** Half of the local memory that OpenCL promises. */
  private static final int BYTES_ON_GPU = 16 << 10;

  private static final int BYTES_ON_CPU = 32 << 10;
  private static final int MOST_ARRAYS = 4;

  /** Fewer are done before the bins would be. */
  private static final int LEAST_INDICES = 1 << 14;

  /** Asks for a grid whose work-items take so many indices at least, to be worth their bins. */
  private static final int WIDTH = 16;

  /** On a GPU a work-item loads for so many indices at once, if the kernel is small. */
  private static final int JAMMED = 8;

  private static final int MAX_JAMMED_SIZE = 300;

  private static final Set<Builtin> COMMUTATIVE =
      EnumSet.of(Builtin.ADD, Builtin.MIN, Builtin.MAX, Builtin.AND, Builtin.OR, Builtin.XOR);

  private final Map<Integer, Variable> bins = new LinkedHashMap<>();
  private final Locals locals;

  private BinAtomics(Function kernel) {
    locals = new Locals(kernel);
  }

  /** Puts binned versions before the fast one, if they are better. */
  public static Plan run(Plan plan) {
    Plan.Version fast = plan.tunable();
    Program flat =
        fast == null || !fast.program().uses(COMMUTATIVE::contains)
            ? null
            : Inline.gather(fast.program(), Expr.Intrinsic.class::isInstance);
    Map<Integer, Builtin> arrays = flat == null ? Map.of() : onlyUpdated(flat);
    if (fast == null || flat == null || arrays.isEmpty()) {
      return plan;
    }
    Term test = plan.ifDisjoint(fast.test());
    return plan.preferring(binned(plan, flat, arrays, test, Schedule.Walk.CPU_BINS))
        .preferring(binned(plan, flat, arrays, test, Schedule.Walk.GPU_BINS));
  }

  private static Plan.Version binned(
      Plan plan, Program flat, Map<Integer, Builtin> arrays, Term test, Schedule.Walk walk) {
    boolean isCpu = walk == Schedule.Walk.CPU_BINS;
    int bytes = arrays.keySet().stream().mapToInt(p -> element(flat.kernel(), p).bytes()).sum();
    int room = (isCpu ? BYTES_ON_CPU : BYTES_ON_GPU) / bytes;
    List<Schedule.Bins> all = new ArrayList<>();
    arrays.forEach((p, operation) -> all.add(new Schedule.Bins(p, operation, room)));
    LoopNest nest = isCpu ? null : LoopNest.withAtomics(plan);
    Program joint = null;
    List<Expr> memory = List.of();
    if (nest != null && !nest.hasLoops() && nest.program().inlinedSize() <= MAX_JAMMED_SIZE) {
      Expr one = Expr.Constant.of(1);
      JamIndices jam = new JamIndices(nest, Expr.Constant.of(JAMMED), one, Runs.NONE, false);
      List<Stmt> code = jam.code(true);
      memory = jam.memory.lengths();
      joint =
          code == null ? null : withBins(nest.function(jam.added, jam.memory, code), all, false);
    }
    return new Plan.Version(
        Plan.Kind.SCHEDULED,
        withBins(flat, all, isCpu),
        joint,
        plan.ifShort(test, all, LEAST_INDICES),
        new Schedule(walk, WIDTH, 1, joint == null ? 1 : JAMMED, all, memory, null));
  }

  /** The bins come before any private memory that the function takes. */
  private static Program withBins(Program flat, List<Schedule.Bins> all, boolean isCpu) {
    Function kernel = flat.kernel();
    BinAtomics pass = new BinAtomics(kernel);
    for (Schedule.Bins bins : all) {
      Type element = element(kernel, bins.parameter());
      Type type =
          isCpu
              ? Origin.Memory.PRIVATE.of(element)
              : new ArrayType(
                  element, List.of(new Origin.Shared("bins" + bins.parameter(), bins.room())));
      pass.bins.put(bins.parameter(), pass.locals.variable("bins", type));
    }
    List<Variable> parameters = new ArrayList<>(kernel.parameters());
    long before =
        parameters.stream()
            .takeWhile(p -> !(p.type() instanceof ArrayType a && a.isMemory()))
            .count();
    parameters.addAll((int) before, pass.bins.values());
    Function binned =
        new Function(
            kernel.id(),
            kernel.position(),
            parameters,
            kernel.result(),
            pass.statements(kernel.body()));
    return Program.reachableFrom(binned, flat.functions());
  }

  private static Type element(Function kernel, int parameter) {
    return ((ArrayType) kernel.parameters().get(parameter).type()).element();
  }

  /** The array parameters to which a kernel does nothing but one commutative atomic operation. */
  private static Map<Integer, Builtin> onlyUpdated(Program flat) {
    Set<Expr> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
    flat.find(Stmt.Evaluate.class).forEach(statement -> dropped.add(statement.value()));
    TreeMap<Integer, Builtin> arrays = new TreeMap<>();
    List<Expr> otherwise = new ArrayList<>();
    for (Node node : flat.find(Node.class)) {
      if (node instanceof Expr.Intrinsic e) {
        Builtin.Kind kind = e.builtin().kind();
        if (kind != Builtin.Kind.VECTOR && (kind != Builtin.Kind.ATOMIC || !dropped.contains(e))) {
          return Map.of();
        } else if (parameter(e) < 0
            || arrays.computeIfAbsent(parameter(e), unused -> e.builtin()) != e.builtin()) {
          otherwise.add(e.operands().get(0));
        }
      } else if (node instanceof Expr.Load e) {
        otherwise.add(e.array());
      } else if (node instanceof Stmt.Store s) {
        otherwise.add(s.array());
      }
    }
    arrays.keySet().removeAll(ArrayUse.parameters(otherwise.stream()));
    // A parameter that the kernel sets may be several arrays, and the entry needs just one.
    arrays
        .keySet()
        .removeIf(p -> ((ArrayType) flat.kernel().parameters().get(p).type()).origins().size() > 1);
    while (arrays.size() > MOST_ARRAYS) {
      arrays.pollLastEntry();
    }
    return arrays;
  }

  /** The one array parameter that an intrinsic updates commutatively, or -1. */
  private static int parameter(Expr.Intrinsic node) {
    return COMMUTATIVE.contains(node.builtin())
            && node.operands().get(0).type() instanceof ArrayType array
            && array.origins().size() == 1
            && array.origins().get(0) instanceof Origin.Argument argument
            && argument.level() == 0
        ? argument.parameter()
        : -1;
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    Expr.Intrinsic update =
        node instanceof Stmt.Evaluate s && s.value() instanceof Expr.Intrinsic e ? e : null;
    Variable memory = update == null ? null : bins.get(parameter(update));
    if (update == null || memory == null) {
      super.append(node, out);
      return;
    }
    Expr own = new Expr.Read(memory);
    Expr index = update.operands().get(1);
    Expr value = update.operands().get(2);
    if (((ArrayType) memory.type()).isShared()) {
      out.add(
          new Stmt.Evaluate(
              new Expr.Intrinsic(
                  update.builtin(), update.type(), List.of(own, index, value), update.position())));
    } else {
      Expr bin = locals.hold("bin", index, out);
      out.add(store(own, bin, Exprs.apply(update.builtin().operator(), load(own, bin), value)));
    }
  }
}
