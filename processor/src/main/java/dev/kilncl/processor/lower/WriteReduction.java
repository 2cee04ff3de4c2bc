package dev.kilncl.processor.lower;

import dev.kilncl.processor.c.CExpr;
import dev.kilncl.processor.c.CStmt;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the body of a reduction's entry. Each work-item folds its indices, and the group folds its
 * work-items' shares as a tree. A work-item that faults skips the rest of its indices but not the
 * tree, whose barriers the others reach.
 */
final class WriteReduction {
  private static final int MAX_GROUP_SIZE = 256;

  private final EntryFrame frame;
  private final String function;
  private final Fold fold;
  private final ProgramBuilder program;
  private final String done;

  /** One running result per lane, so that a CPU can vectorise without reordering. */
  private final List<String> shares = new ArrayList<>();

  WriteReduction(EntryFrame frame, String function, Fold fold, int width, ProgramBuilder program) {
    this.frame = frame;
    this.function = function;
    this.fold = fold;
    this.program = program;
    this.done = frame.names.name("done");
    for (int lane = 0; lane < width; lane++) {
      shares.add(frame.names.name("share"));
    }
  }

  List<CStmt> body() {
    List<CStmt> body = new ArrayList<>();
    String type = program.types.name(fold.type());
    shares.forEach(share -> body.add(new CStmt.Define(type, share, fold.identity())));
    List<CStmt> loops = fastestAxis();
    for (int dimension = 1; dimension < frame.axes.size(); dimension++) {
      EntryFrame.Axis axis = frame.axes.get(dimension);
      CExpr d = CExpr.atom(dimension);
      loops =
          List.of(
              new CStmt.For(
                  new CStmt.Define("uint", axis.at(), CExpr.call("get_global_id", d)),
                  axis.position().op("<", axis.count()),
                  List.of(axis.position().op("+=", CExpr.call("get_global_size", d))),
                  loops));
    }
    body.addAll(loops);
    if (frame.canFault()) {
      body.add(new CStmt.Target(done));
    }
    body.addAll(tree());
    return body;
  }

  private List<CStmt> fastestAxis() {
    EntryFrame.Axis axis = frame.axes.get(0);
    int width = shares.size();
    String name = frame.names.name("run");
    CExpr run = CExpr.atom(name);
    CExpr at = axis.position();
    List<CStmt> out = new ArrayList<>();
    CExpr myRun = CExpr.call(program.support.use("kiln_my_run"), axis.count(), CExpr.atom(width));
    out.add(new CStmt.Define("kiln_run", name, myRun));
    out.add(new CStmt.Define("uint", axis.at(), run.member("start")));
    List<CStmt> lanes = new ArrayList<>();
    for (int lane = 0; lane < width; lane++) {
      lanes.addAll(step(lane));
    }
    CExpr inside = at.op("<", run.member("end"));
    CExpr whole = width == 1 ? inside : at.op("+", width).op("<=", run.member("end"));
    out.add(new CStmt.For(null, whole, List.of(at.op("+=", run.member("step"))), lanes));
    if (width > 1) {
      out.add(new CStmt.For(null, inside, List.of(new CExpr.Postfix(at, "++")), step(0)));
    }
    return out;
  }

  private List<CStmt> step(int lane) {
    CExpr share = CExpr.atom(shares.get(lane));
    List<CStmt> out = new ArrayList<>();
    out.add(CStmt.assign(share, fold.apply(share, frame.call(function, lane))));
    out.addAll(frame.afterCall(lane, new CStmt.Jump("goto", CExpr.atom(done))));
    return out;
  }

  private CExpr pairwise(List<String> values) {
    int half = values.size() / 2;
    return half == 0
        ? CExpr.atom(values.get(0))
        : fold.apply(
            pairwise(values.subList(0, half)), pairwise(values.subList(half, values.size())));
  }

  private List<CStmt> tree() {
    String type = program.types.stored(fold.type());
    CExpr partials =
        frame.parameter("global " + type + " *", frame.names.name("partials"), "partials");
    String treeName = frame.names.name("tree");
    String itemName = frame.names.name("item");
    String reachName = frame.names.name("reach");
    CExpr tree = CExpr.atom(treeName);
    CExpr item = CExpr.atom(itemName);
    CExpr reach = CExpr.atom(reachName);
    CExpr mine = tree.at(item);
    return List.of(
        new CStmt.Define("local " + type, treeName + "[" + MAX_GROUP_SIZE + "]", null),
        new CStmt.Define("uint", itemName, support("kiln_item_in_group")),
        CStmt.assign(mine, pairwise(shares)),
        new CStmt.For(
            new CStmt.Define("uint", reachName, support("kiln_group_size").op("/", 2)),
            reach.op(">", 0),
            List.of(reach.op("/=", 2)),
            List.of(
                new CStmt.Do(CExpr.call("barrier", CExpr.atom("CLK_LOCAL_MEM_FENCE"))),
                CStmt.when(
                    item.op("<", reach),
                    CStmt.assign(mine, fold.apply(mine, tree.at(item.op("+", reach))))))),
        CStmt.when(item.op("==", 0), CStmt.assign(partials.at(support("kiln_group")), mine)));
  }

  private CExpr support(String name) {
    return CExpr.call(program.support.use(name));
  }
}
