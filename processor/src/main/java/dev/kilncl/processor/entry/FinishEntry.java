package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/** Writes the entry in which one group folds the shares of a reduction that has an identity. */
final class FinishEntry {
  private FinishEntry() {}

  static Entry write(Combiner fold, Expr identity) {
    EntryBuilder entry = new EntryBuilder(fold.program().kernel().position());
    ArrayType values = Origin.Memory.GLOBAL.of(fold.type());
    Expr partials = entry.parameter("partials", values, "partials");
    Expr count = entry.parameter("count", Primitive.UINT, "count");
    Expr result = entry.parameter("result", values, "result");

    List<Stmt> body = new ArrayList<>();
    TreeReduction steps = new TreeReduction(entry, body);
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
    steps.atRoot(store(result, steps.item, load(tree, steps.item)));
    return entry.build(fold.program(), body);
  }
}
