package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a reduction's entry. Each work-item folds its indices, and the group folds its work-items'
 * shares as a tree. A work-item that faults skips the rest of its indices but not the tree, whose
 * barriers the others reach. Without an identity, each share has a flag that says whether it holds
 * a value yet.
 */
final class ReductionEntry {
  private static final int MAX_SHARES = 16;

  private final Plan.Version version;
  private final Function function;
  private final Combiner fold;
  private final @Nullable Cells cells;
  private final Program callees;
  private final EntryBuilder entry;
  private final KernelCall kernel;
  private final FaultReport faults;
  private final Label walk;
  private final Expr.@Nullable Read hasShare;
  private final List<Stmt> body = new ArrayList<>();

  /** One running result per lane, so that a CPU can vectorise without reordering. */
  private final List<Expr.Read> shares = new ArrayList<>();

  ReductionEntry(Plan plan, Plan.Version version, Combiner fold) {
    this.version = version;
    function = version.program().kernel();
    cells = plan.spec().folds().isEmpty() ? null : new Cells(plan);
    callees = version.program().followedBy(fold.program());
    entry = new EntryBuilder(function.position());
    kernel = new KernelCall(entry, plan, version);
    this.fold = fold.in(kernel, plan.linked().arguments().size());
    faults = new FaultReport(entry, plan, callees, List.of(function, fold.program().kernel()));
    faults.declare(body);
    walk = entry.locals.label("indices");
    Expr first = fold.identity() == null ? Exprs.zero(fold.type()) : fold.identity();
    while (shares.size()
        < Math.min(MAX_SHARES, version.schedule().width() * version.schedule().depth())) {
      shares.add(entry.locals.hold("share", first, body));
    }
    hasShare =
        fold.identity() == null ? entry.locals.hold("hasShare", Expr.Constant.FALSE, body) : null;
  }

  Entry write() {
    body.add(
        new Stmt.Block(
            walk,
            new GridStrideLoops(entry, kernel, this::step)
                .all(version.schedule().width(), version.schedule().depth())));
    TreeReduction steps = new TreeReduction(entry, body);
    Expr tree = steps.leaves("tree", pairwise(shares));
    Stmt share = publish("partials", tree, steps.item);
    if (hasShare == null) {
      steps.levels(tree, fold);
      steps.atRoot(cells == null ? share : orStore(cells, load(tree, steps.item), share));
    } else {
      Expr holds = steps.leaves("holds", Exprs.convert(hasShare, Primitive.INT));
      steps.levels((takesPart, other) -> merge(tree, holds, steps.item, other, takesPart));
      steps.atRoot(share, publish("filled", holds, steps.item));
    }
    return entry.build(callees, body);
  }

  /** The only group of a launch has the whole result. */
  private Stmt orStore(Cells results, Expr root, Stmt publishing) {
    List<Stmt> stores = new ArrayList<>();
    stores.addAll(results.store(entry.locals.hold("total", root, stores), results.in(kernel)));
    Expr isDirect = op(entry.parameter("direct", Primitive.INT, "direct"), NOT_EQUAL, 0);
    return new Stmt.If(isDirect, stores, List.of(publishing));
  }

  private List<Stmt> step(List<Expr> indices, int taken) {
    Expr.Read share = shares.get(taken % shares.size());
    Stmt leave = new Stmt.Break(walk);
    List<Stmt> out = new ArrayList<>();
    Expr call = kernel.call(function, indices, List.of());
    if (hasShare == null) {
      // A variable for the value would have clang route each jump out of the loop through its end.
      faults.attempt(assign(share, fold.apply(entry, share, call)), out);
      faults.report(indices, List.of(leave), out);
      return out;
    }
    Expr.Read value = entry.variable("value", call.type());
    faults.attempt(new Stmt.Declare(value.variable(), call), out);
    faults.report(indices, List.of(leave), out);
    Stmt folding =
        assign(share, Exprs.conditional(hasShare, fold.apply(entry, share, value), value));
    faults.attempt(folding, out);
    if (faults.canFault(folding)) {
      faults.report(indices, List.of(assign(hasShare, Expr.Constant.FALSE), leave), out);
    }
    out.add(assign(hasShare, Expr.Constant.TRUE));
    return out;
  }

  private Expr pairwise(List<Expr.Read> values) {
    int half = values.size() / 2;
    return half == 0
        ? values.get(0)
        : fold.apply(
            entry,
            pairwise(values.subList(0, half)),
            pairwise(values.subList(half, values.size())));
  }

  /** Folds two elements of the tree, of which either may be empty. */
  private Stmt merge(Expr tree, Expr holds, Expr item, Expr other, Expr takesPart) {
    Expr folded = fold.apply(entry, load(tree, item), load(tree, other));
    Stmt folding =
        store(
            tree,
            item,
            Exprs.conditional(op(load(holds, item), NOT_EQUAL, 0), folded, load(tree, other)));
    List<Stmt> out = new ArrayList<>();
    faults.attempt(folding, out);
    out.add(store(holds, item, Expr.Constant.of(1)));
    if (faults.canFault(folding)) {
      // This fault belongs to no index, so it names the piece's first.
      List<Expr> firsts = kernel.axes.stream().map(KernelCall.Axis::first).toList();
      faults.report(
          kernel.indices(firsts.get(0), firsts.subList(1, firsts.size())),
          List.of(store(holds, item, Expr.Constant.of(0))),
          out);
    }
    return when(
        Exprs.conditional(takesPart, op(load(holds, other), NOT_EQUAL, 0), Expr.Constant.FALSE),
        out);
  }

  /** Adds a parameter with an element for each group, and stores a tree's root there. */
  private Stmt publish(String word, Expr tree, Expr item) {
    Expr root = load(tree, item);
    Expr roots = entry.parameter(word, Origin.Memory.GLOBAL.of(root.type()), word);
    return store(roots, entry.intrinsic(Builtin.GROUP, Primitive.UINT), root);
  }
}
