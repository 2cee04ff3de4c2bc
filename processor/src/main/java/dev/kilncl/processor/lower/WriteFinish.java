package dev.kilncl.processor.lower;

import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CFunction;
import dev.kilncl.processor.print.CStmt;
import dev.kilncl.processor.prove.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the entry in which one group folds the shares of a reduction that has an identity. */
final class WriteFinish {
  private WriteFinish() {}

  /** Returns the entry's name, or null if the kernel has none. */
  static @Nullable String run(Plan kernel, ProgramBuilder program) {
    Fold fold = kernel.combiner() == null ? Fold.of(kernel, program) : null;
    if (fold == null) {
      return null;
    }
    String type = program.types.stored(fold.type());
    CExpr partials = CExpr.atom("partials");
    CExpr share = CExpr.atom("share");
    CExpr at = CExpr.atom("at");
    CExpr item = CExpr.atom("item");
    CExpr tree = CExpr.atom("tree");
    CExpr reach = CExpr.atom("reach");
    CExpr size = CExpr.call(program.support.use("kiln_group_size"));
    CExpr pair = CExpr.call(fold.function(), tree.at(item), tree.at(item.op("+", reach)));
    List<CStmt> body =
        List.of(
            new CStmt.Define("uint", "item", CExpr.call(program.support.use("kiln_item_in_group"))),
            new CStmt.Define(program.types.name(fold.type()), "share", fold.identity()),
            new CStmt.For(
                new CStmt.Define("uint", "at", item),
                at.op("<", CExpr.atom("count")),
                List.of(at.op("+=", size)),
                List.of(CStmt.assign(share, CExpr.call(fold.function(), share, partials.at(at))))),
            new CStmt.Define("local " + type, "tree[" + WriteReduction.MAX_GROUP_SIZE + "]", null),
            CStmt.assign(tree.at(item), share),
            WriteReduction.halving(
                "reach",
                CStmt.when(item.op("<", reach), CStmt.assign(tree.at(item), pair)),
                program),
            CStmt.when(
                item.op("==", 0), CStmt.assign(CExpr.atom("result").at(item), tree.at(item))));
    List<CStmt.Define> parameters =
        List.of(
            new CStmt.Define("global " + type + " *", "partials", null),
            new CStmt.Define("uint", "count", null),
            new CStmt.Define("global " + type + " *", "result", null));
    return program.define(
        new CFunction(
            List.of("Folds the groups' shares into one."), "kernel void", "", parameters, body),
        () -> program.names.derived("reduction", "finish"));
  }
}
