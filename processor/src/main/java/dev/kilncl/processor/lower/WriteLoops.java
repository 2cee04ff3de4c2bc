package dev.kilncl.processor.lower;

import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CStmt;
import dev.kilncl.processor.prove.Portion;
import java.util.ArrayList;
import java.util.List;

/** Writes the loops in which a work-item walks its part of a piece, whatever the grid. */
final class WriteLoops {
  /** Writes what happens at the current position. */
  interface Step {
    /**
     * Takes a lane of the vector there, or {@link EntryFrame#ALONE}.
     *
     * @param taken how many indices came before in this round of the loop
     */
    List<CStmt> at(int taken, int lane);
  }

  private WriteLoops() {}

  static List<CStmt> run(EntryFrame frame, Portion portion, ProgramBuilder program, Step step) {
    List<CStmt> loops = fastestAxis(frame, portion.width(), portion.vectors(), program, step);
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
    return loops;
  }

  static List<CStmt> fastestAxis(
      EntryFrame frame, int width, int vectors, ProgramBuilder program, Step step) {
    EntryFrame.Axis axis = frame.axes.get(0);
    CExpr at = axis.position();
    String name = frame.names.name("run");
    CExpr run = CExpr.atom(name);
    CExpr end = run.member("end");
    CExpr gap = run.member("gap");
    List<CStmt> out = new ArrayList<>();
    out.add(
        new CStmt.Define(
            "kiln_run",
            name,
            CExpr.call(
                program.support.use("kiln_my_run"),
                axis.count(),
                CExpr.atom(width),
                CExpr.atom(vectors))));
    out.add(new CStmt.Define("int", axis.at(), run.member("start")));
    CExpr advance = run.member("step");
    if (width > 1) {
      List<CStmt> lanes = new ArrayList<>();
      for (int taken = 0; taken < vectors * width; taken++) {
        if (taken > 0 && taken % width == 0) {
          lanes.add(new CStmt.Do(at.op("+=", gap)));
        }
        lanes.addAll(step.at(taken, taken % width));
      }
      CExpr gaps = gap.op("*", vectors - 1);
      CExpr whole = at.op("<=", end.op("-", gaps).op("-", width));
      out.add(new CStmt.For(null, whole, List.of(at.op("+=", advance.op("-", gaps))), lanes));
      // What is left is less than one round.
      CExpr endsVector = at.op("+", 1).op("%", width).op("==", 0);
      advance = new CExpr.Ternary(endsVector, gap.op("-", width - 1), CExpr.atom(1));
    }
    out.add(
        new CStmt.For(
            null, at.op("<", end), List.of(at.op("+=", advance)), step.at(0, EntryFrame.ALONE)));
    return out;
  }
}
