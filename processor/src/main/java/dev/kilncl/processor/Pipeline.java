package dev.kilncl.processor;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.analyse.Plan;
import dev.kilncl.processor.analyse.PlanVersions;
import dev.kilncl.processor.c.Printer;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.frontend.Unit;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Position;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.link.Link;
import dev.kilncl.processor.link.Specialise;
import dev.kilncl.processor.lower.LowerClass;
import dev.kilncl.processor.lower.LoweredClass;
import dev.kilncl.processor.output.Descriptor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The passes from IR to text, in their order. */
final class Pipeline {
  /** Passes recurse over the IR and through its calls, deeper than javac's own stack allows. */
  private static final long STACK_BYTES = 256L << 20;

  /** A class's {@code .cl} file and descriptor, which are empty if there are errors. */
  record Result(List<Problem> problems, String source, String descriptor) {}

  private Pipeline() {}

  static Result run(Unit unit, String className, List<KernelSpec> kernels) {
    CompletableFuture<Result> result =
        CompletableFuture.supplyAsync(
            () -> compile(unit, className, kernels),
            task -> new Thread(null, task, "kiln-compiler", STACK_BYTES).start());
    return result.join();
  }

  private static Result compile(Unit unit, String className, List<KernelSpec> kernels) {
    List<Problem> problems = new ArrayList<>();
    List<Plan> plans = new ArrayList<>();
    Position at = null;
    try {
      for (KernelSpec kernel : kernels) {
        Function root = requireNonNull(unit.functions().get(kernel.function()));
        at = root.position();
        List<Problem> found = Link.problems(unit, kernel);
        problems.addAll(found);
        if (found.isEmpty()) {
          try {
            plans.add(plan(Program.reachableFrom(root, unit.functions()), kernel));
          } catch (Refusal refusal) {
            refusal.problem().ifPresent(problems::add);
          }
        }
      }
      if (problems.isEmpty()) {
        LoweredClass lowered = LowerClass.run(plans);
        String source = Printer.print(className, lowered.programs());
        return new Result(problems, source, Descriptor.of(lowered));
      }
    } catch (RuntimeException | StackOverflowError e) {
      Position place = at == null ? new Position(className, "", "", 0) : at;
      problems.add(new Problem(Code.INTERNAL, "Cannot compile the kernels: " + e, place));
    }
    return new Result(problems, "", "");
  }

  private static Plan plan(Program linked, KernelSpec kernel) {
    // Every later pass takes an array's identity from its type.
    Program specialised = Specialise.run(linked);
    // Needs whole conditions, so it comes before lowering cuts them into statements.
    return PlanVersions.run(specialised, kernel);
  }
}
