package dev.kilncl.processor.schedule;

import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.IndexMapping;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Has each group gather its atomic additions to short arrays of ints in local memory, where they do
 * not queue up behind those of other groups. Nothing can tell, if the kernel only adds to such an
 * array and uses no atomic's result. The kernel's function gets a parameter for each array's bins.
 */
public final class BinAtomics extends Rewriter {
  /** Half of the local memory that OpenCL promises. */
  private static final int ALL_BINS = 4096;

  private static final int MOST_ARRAYS = 4;

  /** Fewer are done before the bins would be. */
  private static final int LEAST_INDICES = 1 << 14;

  private final Map<Integer, Variable> bins = new LinkedHashMap<>();

  private BinAtomics() {}

  /** How many bins each of a version's arrays has. */
  public static int room(IndexMapping mapping) {
    return ALL_BINS / mapping.bins().size();
  }

  /** Puts a binned version before the fast one, if that is better. */
  public static Plan run(Plan plan) {
    Plan.Version fast = plan.tunable();
    Plan.Version binned = fast == null ? null : binned(plan, fast);
    return binned == null ? plan : plan.preferring(binned);
  }

  private static Plan.@Nullable Version binned(Plan plan, Plan.Version fast) {
    if (!fast.program().uses(Builtin.ADD::equals)) {
      return null;
    }
    Program program = Inline.gather(fast.program(), Expr.Intrinsic.class::isInstance);
    List<Integer> arrays = program == null ? List.of() : onlyAddedTo(program);
    if (program == null || arrays.isEmpty()) {
      return null;
    }
    IndexMapping mapping = new IndexMapping(IndexMapping.Walk.LOOPS, 1, 1, 1, arrays);
    Function kernel = program.kernel();
    Locals locals = new Locals(kernel);
    BinAtomics pass = new BinAtomics();
    for (int array : arrays) {
      Origin origin = new Origin.Shared("bins" + array, room(mapping));
      pass.bins.put(array, locals.variable("bins", new ArrayType(Primitive.INT, List.of(origin))));
    }
    List<Variable> parameters = new ArrayList<>(kernel.parameters());
    parameters.addAll(pass.bins.values());
    Function binned =
        new Function(
            kernel.id(),
            kernel.position(),
            parameters,
            kernel.result(),
            pass.statements(kernel.body()));
    Term test = plan.ifShort(plan.ifDisjoint(fast.test()), arrays, room(mapping), LEAST_INDICES);
    return new Plan.Version(
        Plan.Kind.BINNED, Program.reachableFrom(binned, program.functions()), test, mapping);
  }

  private static List<Integer> onlyAddedTo(Program flat) {
    Set<Expr> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
    flat.find(Stmt.Evaluate.class).forEach(statement -> dropped.add(statement.value()));
    List<Expr> added = new ArrayList<>();
    List<Expr> otherwise = new ArrayList<>();
    for (Node node : flat.find(Node.class)) {
      if (node instanceof Expr.Intrinsic e) {
        Builtin.Kind kind = e.builtin().kind();
        if (kind != Builtin.Kind.VECTOR && (kind != Builtin.Kind.ATOMIC || !dropped.contains(e))) {
          return List.of();
        }
        (parameter(e) >= 0 ? added : otherwise).add(e.operands().get(0));
      } else if (node instanceof Expr.Load e) {
        otherwise.add(e.array());
      } else if (node instanceof Stmt.Store s) {
        otherwise.add(s.array());
      }
    }
    Set<Integer> arrays = ArrayUse.parameters(added.stream());
    arrays.removeAll(ArrayUse.parameters(otherwise.stream()));
    // A parameter that the kernel sets may be several arrays, and the entry needs just one.
    arrays.removeIf(
        p -> ((ArrayType) flat.kernel().parameters().get(p).type()).origins().size() > 1);
    return arrays.stream().limit(MOST_ARRAYS).toList();
  }

  /** The one array parameter to whose ints an intrinsic adds, or -1. */
  private static int parameter(Expr.Intrinsic node) {
    return node.builtin() == Builtin.ADD
            && node.operands().get(0).type() instanceof ArrayType array
            && array.element() == Primitive.INT
            && array.origins().size() == 1
            && array.origins().get(0) instanceof Origin.Argument argument
            && argument.level() == 0
        ? argument.parameter()
        : -1;
  }

  @Override
  public Expr expression(Expr node) {
    if (!(node instanceof Expr.Intrinsic e) || !bins.containsKey(parameter(e))) {
      return super.expression(node);
    }
    List<Expr> operands = new ArrayList<>(e.operands());
    operands.set(0, new Expr.Read(Objects.requireNonNull(bins.get(parameter(e)))));
    return new Expr.Intrinsic(e.builtin(), e.type(), operands, e.position());
  }
}
