package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;

/** Writes the entry in which one group folds the shares of a reduction that has an identity. */
final class FinishEntry {
  private final Combiner fold;
  private final EntryBuilder entry;
  private final Expr partials;
  private final Expr count;
  private final List<Stmt> body = new ArrayList<>();

  private FinishEntry(Combiner fold) {
    this.fold = fold;
    entry = new EntryBuilder(fold.program().kernel().position());
    partials = entry.parameter("partials", Origin.Memory.GLOBAL.of(fold.type()), "partials");
    count = entry.parameter("count", Primitive.UINT, "count");
  }

  static Entry write(Plan plan, Combiner fold, Expr identity) {
    FinishEntry finish = new FinishEntry(fold);
    TreeReduction steps = new TreeReduction(finish.entry, finish.body);
    Expr root = load(finish.fold(steps, identity), steps.item);
    List<Stmt> stores =
        plan.spec().folds().isEmpty()
            ? List.of(
                store(
                    finish.entry.parameter("result", finish.partials.type(), "result"),
                    steps.item,
                    root))
            : finish.toCells(new Cells(plan), root);
    steps.atRoot(stores.toArray(new Stmt[0]));
    return finish.entry.build(fold.program(), finish.body);
  }

  private Expr fold(TreeReduction steps, Expr identity) {
    Expr.Read share = entry.locals.hold("share", identity, body);
    Expr.Read at = entry.variable("at", Primitive.UINT);
    body.add(
        entry.loop(
            at,
            steps.item,
            op(at, LESS, count),
            List.of(assign(share, fold.apply(entry, share, load(partials, at)))),
            advance(at, entry.intrinsic(Builtin.GROUP_SIZE, Primitive.UINT))));
    Expr tree = steps.leaves("tree", share);
    steps.levels(tree, fold);
    return tree;
  }

  /** The total of a launch's pieces so far has a place of its own among the partial results. */
  private List<Stmt> toCells(Cells cells, Expr root) {
    Expr place = entry.parameter("place", Primitive.UINT, "place");
    Expr goesOn = op(entry.parameter("continues", Primitive.INT, "continues"), NOT_EQUAL, 0);
    List<Expr> results = new ArrayList<>();
    while (results.size() < cells.count()) {
      results.add(entry.parameter("cell", Origin.Memory.GLOBAL.of(Primitive.LONG), "cell"));
    }
    List<Stmt> out = new ArrayList<>();
    Expr.Read total = entry.locals.hold("total", root, out);
    out.add(when(goesOn, List.of(assign(total, fold.apply(entry, load(partials, place), total)))));
    out.add(store(partials, place, total));
    out.addAll(cells.store(total, results));
    return out;
  }
}
