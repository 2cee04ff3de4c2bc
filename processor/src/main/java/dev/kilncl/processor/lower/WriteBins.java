package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CStmt;
import dev.kilncl.processor.prove.Portion;
import dev.kilncl.processor.schedule.BinAtomics;
import java.util.ArrayList;
import java.util.List;

/** Writes the body of an entry whose groups gather atomic additions in local memory. */
final class WriteBins {
  private WriteBins() {}

  static List<CStmt> body(
      EntryFrame frame, String function, Portion portion, ProgramBuilder program) {
    List<CStmt> body = new ArrayList<>();
    List<CStmt> atEnd = new ArrayList<>();
    for (int p : portion.bins()) {
      String memory = frame.names.name("memory");
      int room = BinAtomics.room(portion);
      ArrayType type = new ArrayType(Primitive.INT, List.of(new Origin.Shared(memory, room)));
      CExpr array = frame.argument(p);
      CExpr bins = CExpr.atom(frame.names.name("bins"));
      body.add(new CStmt.Define("local int", memory + "[" + room + "]", null));
      CExpr cleared =
          CExpr.call(
              program.support.use("kiln_clear_bins"), CExpr.atom(memory), array.member("length"));
      body.add(
          new CStmt.Define(
              program.types.name(type),
              ((CExpr.Atom) bins).text(),
              program.arrays.initialiser(type, cleared, CExpr.atom(0), List.of(CExpr.atom(room)))));
      frame.pass(bins);
      atEnd.add(
          new CStmt.Do(
              CExpr.call(
                  program.support.use("kiln_add_bins"),
                  bins.member("data"),
                  array.member("data"),
                  array.member("length"))));
    }
    CStmt barrier = new CStmt.Do(CExpr.call("barrier", CExpr.atom("CLK_LOCAL_MEM_FENCE")));
    String done = frame.names.name("done");
    body.add(barrier);
    body.addAll(
        WriteLoops.run(
            frame,
            portion,
            program,
            (taken, lane) -> frame.step(function, lane, new CStmt.Jump("goto", CExpr.atom(done)))));
    if (frame.canFault()) {
      body.add(new CStmt.Target(done));
    }
    body.add(barrier);
    body.addAll(atEnd);
    return body;
  }
}
