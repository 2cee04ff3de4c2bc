package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.print.CFunction;
import dev.kilncl.processor.print.CStmt;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Portion;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the OpenCL kernel that walks the grid and calls one version of a Java kernel. */
final class WriteEntry {
  private WriteEntry() {}

  static Entry run(Plan plan, Plan.Version version, ProgramBuilder program) {
    Program flat = version.program();
    GroupNeeds group = plan.spec().isGroup() ? GroupNeeds.of(flat, plan.spec()) : null;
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
      WriteGroup.defineSize(plan.spec(), program);
    }
    Defined defined = program.define(flat);
    String function = defined.name();
    Fold fold = Fold.of(plan, program);
    EntryFrame frame =
        new EntryFrame(plan, version, flat, fold != null && fold.canFault(), program);
    Portion portion = version.portion();
    List<CStmt> body = new ArrayList<>(group == null ? frame.prologue : List.of());
    if (group != null) {
      body.addAll(WriteGroup.body(frame, defined, flat, group, program));
    } else if (fold != null) {
      body.addAll(new WriteReduction(frame, function, fold, portion, program).body());
    } else if (!portion.bins().isEmpty()) {
      body.addAll(WriteBins.body(frame, function, portion, program));
    } else if (portion.isTile()) {
      body.addAll(WriteIndices.tile(frame, function, portion, program));
    } else {
      Program vector = version.vector();
      String whole = vector == null ? null : program.define(vector).name();
      body.addAll(WriteIndices.vectors(frame, function, whole, portion.width(), program));
    }

    List<String> comment = new ArrayList<>();
    comment.add("Launches " + LowerFunction.describe(flat.kernel().position()) + ".");

    if (portion.isTile()) {

      comment.add(
          "Used in large launches. A work-item takes "
              + portion.width()
              + " x "
              + portion.height()
              + " indices.");
    } else if (!portion.bins().isEmpty()) {

      comment.add(
          "Used in large launches that add to short arrays. Each group adds its sums once.");
    } else if (plan.versions().get(0).isFast()
        && !plan.versions().get(plan.versions().size() - 1).isFast()) {
      comment.add(
          version.isFast()
              ? "Used when a test before the launch has proved the checks that it leaves out."
              : "Used in any other launch.");
    }
    String name = program.names.derived(plan.spec().name(), version.name());
    String head = group == null ? "kernel void" : WriteGroup.qualifier(program) + " void";
    program.define(new CFunction(comment, head, name, frame.parameters, body), () -> name);
    return new Entry(
        name,
        version,
        frame.canFault(),
        List.copyOf(frame.descriptions),
        group == null ? null : group.keeping(defined.keptBytes()));
  }
}
