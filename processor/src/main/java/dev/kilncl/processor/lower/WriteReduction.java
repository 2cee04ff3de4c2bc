package dev.kilncl.processor.lower;

import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CStmt;
import dev.kilncl.processor.prove.Portion;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the body of a reduction's entry. Each work-item folds its indices, and the group folds its
 * work-items' shares as a tree. A work-item that faults skips the rest of its indices but not the
 * tree, whose barriers the others reach. Without an identity, each share has a flag that says
 * whether it holds a value yet.
 */
final class WriteReduction {
  static final int MAX_GROUP_SIZE = 256;
  private static final int MAX_SHARES = 16;
  private static final CExpr YES = CExpr.atom(true);
  private static final CExpr NO = CExpr.atom(false);

  private final EntryFrame frame;
  private final String function;
  private final Fold fold;
  private final ProgramBuilder program;
  private final Portion portion;
  private final String done;
  private final @Nullable CExpr hasShare;
  private final List<CStmt> body = new ArrayList<>();

  /** One running result per lane, so that a CPU can vectorise without reordering. */
  private final List<CExpr> shares = new ArrayList<>();

  WriteReduction(
      EntryFrame frame, String function, Fold fold, Portion portion, ProgramBuilder program) {
    this.portion = portion;
    this.frame = frame;
    this.function = function;
    this.fold = fold;
    this.program = program;
    this.done = frame.names.name("done");
    CExpr first =
        fold.identity() == null ? program.types.placeholder(fold.type()) : fold.identity();
    while (shares.size() < Math.min(MAX_SHARES, portion.width() * portion.vectors())) {
      shares.add(define(body, program.types.name(fold.type()), "share", first));
    }
    this.hasShare = fold.identity() == null ? define(body, "bool", "hasShare", NO) : null;
  }

  private CExpr define(List<CStmt> out, String type, String wanted, @Nullable CExpr value) {
    String name = frame.names.name(wanted);
    out.add(new CStmt.Define(type, name, value));
    return CExpr.atom(name);
  }

  List<CStmt> body() {
    body.addAll(
        WriteLoops.run(
            frame,
            portion,
            program,
            (taken, lane) -> step(shares.get(taken % shares.size()), lane)));
    if (frame.canFault()) {
      body.add(new CStmt.Target(done));
    }
    tree();
    return body;
  }

  private List<CStmt> step(CExpr share, int lane) {
    CStmt leave = new CStmt.Jump("goto", CExpr.atom(done));
    List<CStmt> out = new ArrayList<>();
    if (hasShare == null) {
      out.add(CStmt.assign(share, apply(share, frame.call(function, lane))));
      out.addAll(frame.afterCall(lane, leave));
      return out;
    }
    CExpr value = define(out, program.types.name(fold.type()), "value", frame.call(function, lane));
    out.addAll(frame.afterCall(lane, leave));
    out.add(CStmt.assign(share, new CExpr.Ternary(hasShare, apply(share, value), value)));
    if (fold.canFault()) {
      out.addAll(frame.afterCall(lane, CStmt.assign(hasShare, NO), leave));
    }
    out.add(CStmt.assign(hasShare, YES));
    return out;
  }

  private CExpr apply(CExpr a, CExpr b) {
    return fold.canFault()
        ? CExpr.call(fold.function(), a, b, frame.faultAddress())
        : CExpr.call(fold.function(), a, b);
  }

  private CExpr pairwise(List<CExpr> values) {
    int half = values.size() / 2;
    return half == 0
        ? values.get(0)
        : apply(pairwise(values.subList(0, half)), pairwise(values.subList(half, values.size())));
  }

  /** Defines a local array with an element per work-item, and an entry parameter for its root. */
  private CExpr level(
      String type, String name, CExpr item, CExpr first, String parameter, List<CStmt> atEnd) {
    String array = frame.names.name(name);
    body.add(new CStmt.Define("local " + type, array + "[" + MAX_GROUP_SIZE + "]", null));
    body.add(CStmt.assign(CExpr.atom(array).at(item), first));
    CExpr roots = frame.parameter("global " + type + " *", frame.names.name(parameter), parameter);
    atEnd.add(CStmt.assign(roots.at(support("kiln_group")), CExpr.atom(array).at(item)));
    return CExpr.atom(array);
  }

  private void tree() {
    List<CStmt> atEnd = new ArrayList<>();
    CExpr item = define(body, "uint", "item", support("kiln_item_in_group"));
    CExpr tree =
        level(program.types.stored(fold.type()), "tree", item, pairwise(shares), "partials", atEnd);
    String reachName = frame.names.name("reach");
    CExpr reach = CExpr.atom(reachName);
    CExpr other = item.op("+", reach);
    CExpr takesPart = item.op("<", reach);
    CExpr folded = apply(tree.at(item), tree.at(other));
    List<CStmt> merge = new ArrayList<>();
    if (hasShare == null) {
      merge.add(CStmt.assign(tree.at(item), folded));
    } else {
      CExpr holds = level("int", "holds", item, hasShare, "filled", atEnd);
      takesPart = takesPart.op("&&", holds.at(other));
      merge.add(
          CStmt.assign(tree.at(item), new CExpr.Ternary(holds.at(item), folded, tree.at(other))));
      merge.add(CStmt.assign(holds.at(item), YES));
      if (fold.canFault()) {
        merge.addAll(frame.afterFold(CStmt.assign(holds.at(item), NO)));
      }
    }
    body.add(halving(reachName, new CStmt.Branch(takesPart, merge, List.of()), program));
    body.add(new CStmt.Branch(item.op("==", 0), atEnd, List.of()));
  }

  /**
   * The loop over the levels of a group's tree, in which a variable says how far a pair is apart.
   */
  static CStmt halving(String name, CStmt level, ProgramBuilder program) {
    CExpr reach = CExpr.atom(name);
    CExpr size = CExpr.call(program.support.use("kiln_group_size"));
    return new CStmt.For(
        new CStmt.Define("uint", name, size.op("/", 2)),
        reach.op(">", 0),
        List.of(reach.op("/=", 2)),
        List.of(new CStmt.Do(CExpr.call("barrier", CExpr.atom("CLK_LOCAL_MEM_FENCE"))), level));
  }

  private CExpr support(String name) {
    return CExpr.call(program.support.use(name));
  }
}
