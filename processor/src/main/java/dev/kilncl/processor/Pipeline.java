package dev.kilncl.processor;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.lower.Flatten;
import dev.kilncl.processor.lower.LowerClass;
import dev.kilncl.processor.lower.LoweredClass;
import dev.kilncl.processor.output.CheckReport;
import dev.kilncl.processor.output.Descriptor;
import dev.kilncl.processor.print.Printer;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.PlanVersions;
import dev.kilncl.processor.read.Library;
import dev.kilncl.processor.resolve.CallChains;
import dev.kilncl.processor.resolve.Link;
import dev.kilncl.processor.resolve.Resolve;
import dev.kilncl.processor.schedule.Tune;
import java.util.ArrayList;
import java.util.List;

/** The passes from IR to text, in their order. */
final class Pipeline {
  /**
   * A class's errors and warnings, and its {@code .cl} file and descriptor if there is no error.
   */
  record Result(
      List<Problem> problems, List<CheckReport.Note> notes, String source, String descriptor) {}

  private Pipeline() {}

  static Result run(
      Library library, String className, List<KernelSpec> kernels, boolean reportsChecks) {
    List<Problem> problems = new ArrayList<>();
    Position place = new Position(className, "", "", 0);
    try {
      List<Plan> plans = new ArrayList<>();
      for (KernelSpec kernel : kernels) {
        // Specialises: every later pass takes an array's identity from its type.
        Link.read(library, kernel, new CallChains(), place, problems)
            .flatMap(link -> Resolve.run(link, problems))
            // Needs whole conditions, so it comes before lowering cuts them into statements.
            .map(PlanVersions::run)
            // Works on the checks that are left.
            .map(Tune::run)
            .ifPresent(plans::add);
      }
      plans.forEach(plan -> problems.addAll(Flatten.problems(plan.linked())));
      plans.forEach(plan -> problems.addAll(plan.warnings()));
      if (plans.size() == kernels.size()) {
        LoweredClass lowered = LowerClass.run(plans);
        String source = Printer.print(className, lowered.programs());
        List<CheckReport.Note> notes = new ArrayList<>();
        if (reportsChecks) {
          plans.forEach(plan -> notes.addAll(CheckReport.of(plan)));
        }
        return new Result(problems, notes, source, Descriptor.of(lowered));
      }
    } catch (Refusal refusal) {
      refusal.problem().ifPresent(problems::add);
    } catch (RuntimeException | StackOverflowError e) {
      problems.add(new Problem(Code.INTERNAL, "Cannot compile the kernels: " + describe(e), place));
    }
    return new Result(problems, List.of(), "", "");
  }

  /** Says in one line what went wrong in Kiln itself, and where. */
  static String describe(Throwable failure) {
    StackTraceElement[] frames = failure.getStackTrace();
    return frames.length == 0
        ? failure.toString()
        : failure + " in " + frames[0].getFileName() + ":" + frames[0].getLineNumber();
  }
}
