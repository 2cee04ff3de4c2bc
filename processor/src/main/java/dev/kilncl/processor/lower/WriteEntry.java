package dev.kilncl.processor.lower;

import dev.kilncl.processor.analyse.Plan;
import dev.kilncl.processor.c.CExpr;
import dev.kilncl.processor.c.CFunction;
import dev.kilncl.processor.c.CStmt;
import dev.kilncl.processor.ir.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the OpenCL kernel that walks the grid and calls one version of a Java kernel. */
final class WriteEntry {
  private WriteEntry() {}

  static Entry run(Plan plan, Plan.Version version, ProgramBuilder program) {
    Program flat = Flatten.run(version.program(), plan.kernel());
    GroupNeeds group = plan.kernel().isGroup() ? GroupNeeds.of(flat, plan.kernel()) : null;
    Entry entry = write(plan, version, flat, group, program);
    if (group == null || !group.isCollective()) {
      return entry;
    }
    Entry inTurns = write(plan, version, flat, group, program.inTurns());
    if (!inTurns.name().equals(entry.name()) || !inTurns.arguments().equals(entry.arguments())) {
      throw new IllegalStateException("The two forms of " + entry.name() + " differ");
    }
    return inTurns;
  }

  private static Entry write(
      Plan plan,
      Plan.Version version,
      Program flat,
      @Nullable GroupNeeds group,
      ProgramBuilder program) {
    if (group != null) {
      WriteGroup.defineSize(plan.kernel(), program);
    }
    Defined defined = program.define(flat, version.isFast());
    String function = defined.name();
    Fold fold = Fold.of(plan.linked(), program);
    EntryFrame frame =
        new EntryFrame(plan, version, flat, fold != null && fold.canFault(), program);
    List<CStmt> body = new ArrayList<>(group == null ? frame.prologue : List.of());
    if (group != null) {
      body.addAll(WriteGroup.body(frame, defined, flat, group, program));
    } else if (fold != null) {
      body.addAll(new WriteReduction(frame, function, fold, version, program).body());
    } else {
      body.addAll(map(frame, function, version.width()));
    }

    List<String> comment = new ArrayList<>();
    comment.add("Launches " + LowerFunction.describe(flat.kernel().position()) + ".");
    if (plan.versions().size() > 1) {
      comment.add(
          version.isFast()
              ? "Used when a test before the launch has proved the checks that it leaves out."
              : "Used in any other launch.");
    }
    String name =
        program.names.derived(plan.kernel().name(), version.isFast() ? "fast" : "checked");
    String head = group == null ? "kernel void" : WriteGroup.qualifier(program) + " void";
    program.define(new CFunction(comment, head, name, frame.parameters, body), () -> name);
    return new Entry(
        name,
        version,
        frame.canFault(),
        List.copyOf(frame.descriptions),
        group == null ? null : group.keeping(defined.keptBytes()));
  }

  private static List<CStmt> map(EntryFrame frame, String function, int width) {
    List<CStmt> body = new ArrayList<>();
    CStmt leave = new CStmt.Jump("return", null);
    List<CExpr> padding = new ArrayList<>();
    for (int dimension = 0; dimension < frame.axes.size(); dimension++) {
      EntryFrame.Axis axis = frame.axes.get(dimension);
      CExpr id = CExpr.call("get_global_id", CExpr.atom(dimension));
      body.add(new CStmt.Define("uint", axis.at(), width > 1 ? id.op("*", width) : id));
      padding.add(axis.position().op(">=", axis.count()));
    }
    List<CStmt> one = new ArrayList<>();
    one.add(new CStmt.Do(frame.call(function, EntryFrame.ALONE)));
    one.addAll(frame.afterCall(EntryFrame.ALONE, leave));
    if (width == 1) {
      body.add(CStmt.when(padding.stream().reduce((a, b) -> a.op("||", b)).orElseThrow(), leave));
      body.addAll(one);
      return body;
    }
    CExpr at = frame.axes.get(0).position();
    CExpr count = frame.axes.get(0).count();
    List<CStmt> lanes =
        IntStream.range(0, width)
            .<CStmt>mapToObj(lane -> new CStmt.Do(frame.call(function, lane)))
            .toList();
    CStmt rest = new CStmt.For(null, at.op("<", count), List.of(new CExpr.Postfix(at, "++")), one);
    body.add(new CStmt.Branch(at.op("+", width).op("<=", count), lanes, List.of(rest)));
    return body;
  }
}
