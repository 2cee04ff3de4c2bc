package dev.kilncl.processor.lower;

import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CStmt;
import dev.kilncl.processor.prove.Portion;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the body of an entry whose work-items each take one index, one vector or one tile. */
final class WriteIndices {
  private static final CStmt LEAVE = new CStmt.Jump("return", null);

  private WriteIndices() {}

  /** Without a function for a whole vector, that for one index is called for each lane. */
  static List<CStmt> vectors(
      EntryFrame frame,
      String function,
      @Nullable String whole,
      int width,
      ProgramBuilder program) {
    List<CStmt> body = new ArrayList<>();
    for (int dimension = 1; dimension < frame.axes.size(); dimension++) {
      single(frame.axes.get(dimension), dimension, body);
    }
    List<CStmt> one = frame.step(function, EntryFrame.ALONE, LEAVE);
    List<CStmt> stretch = WriteLoops.fastestAxis(frame, 1, 1, program, (taken, lane) -> one);
    List<CStmt> rest = new ArrayList<>();
    EntryFrame.Axis axis = frame.axes.get(0);
    if (width == 1) {
      single(axis, 0, rest);
      rest.addAll(one);
    } else {
      CExpr at = axis.position();
      List<CStmt> lanes = new ArrayList<>();
      if (whole != null) {
        List<CExpr> arguments = new ArrayList<>(frame.call(whole, 0).arguments());
        arguments.addAll(List.of(CExpr.atom(1), arguments.get(0)));
        lanes.add(new CStmt.Do(new CExpr.Invoke(whole, arguments)));
      }
      for (int lane = 0; whole == null && lane < width; lane++) {
        lanes.addAll(frame.step(function, lane, LEAVE));
      }
      CStmt tail =
          new CStmt.For(null, at.op("<", axis.count()), List.of(new CExpr.Postfix(at, "++")), one);
      rest.add(new CStmt.Define("uint", axis.at(), id(0).op("*", width)));
      rest.add(new CStmt.Branch(at.op("+", width).op("<=", axis.count()), lanes, List.of(tail)));
    }
    body.add(new CStmt.Branch(CExpr.atom(program.support.use("kiln_stretches")), stretch, rest));
    return body;
  }

  static List<CStmt> tile(EntryFrame frame, String function, Portion tile, ProgramBuilder program) {
    List<CStmt> body = new ArrayList<>();
    CExpr gap =
        tile.width() == 1 ? CExpr.atom(1) : CExpr.atom(program.support.use("kiln_tile_gap"));
    frame.pass(gap);
    for (int d = 0; d < frame.axes.size(); d++) {
      EntryFrame.Axis axis = frame.axes.get(d);
      if (d > 1) {
        single(axis, d, body);
        continue;
      }
      String name = frame.names.name("side");
      CExpr side = CExpr.atom(name);
      CExpr found =
          CExpr.call(
              program.support.use("kiln_my_side"),
              id(d),
              axis.count(),
              CExpr.atom(d == 0 ? tile.width() : tile.height()),
              d == 0 ? gap : CExpr.atom(1));
      body.add(new CStmt.Define("kiln_side", name, found));
      body.add(CStmt.when(side.member("own").op(">=", axis.count()), LEAVE));
      body.add(new CStmt.Define("int", axis.at(), side.member("start")));
      frame.pass(axis.first().op("+", side.member("own")));
    }
    body.addAll(frame.step(function, EntryFrame.ALONE, LEAVE));
    return body;
  }

  private static void single(EntryFrame.Axis axis, int dimension, List<CStmt> out) {
    out.add(new CStmt.Define("uint", axis.at(), id(dimension)));
    out.add(CStmt.when(axis.position().op(">=", axis.count()), LEAVE));
  }

  private static CExpr id(int dimension) {
    return CExpr.call("get_global_id", CExpr.atom(dimension));
  }
}
