package dev.kilncl.processor;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.entry.KernelEntries;
import dev.kilncl.processor.entry.PassHostValues;
import dev.kilncl.processor.entry.TakeTurns;
import dev.kilncl.processor.entry.WriteEntries;
import dev.kilncl.processor.flatten.SequenceEffects;
import dev.kilncl.processor.group.EnsureConvergence;
import dev.kilncl.processor.group.FindDivergence;
import dev.kilncl.processor.group.GatherCollectives;
import dev.kilncl.processor.group.PassLocalMemory;
import dev.kilncl.processor.group.PollFaults;
import dev.kilncl.processor.heap.DissolveValues;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.loop.CarryStores;
import dev.kilncl.processor.loop.DropArrays;
import dev.kilncl.processor.loop.MarkAlignment;
import dev.kilncl.processor.loop.MultiplyByReciprocals;
import dev.kilncl.processor.loop.PromoteElements;
import dev.kilncl.processor.loop.ReloadChoices;
import dev.kilncl.processor.loop.UnrollLoops;
import dev.kilncl.processor.loop.UseReciprocalRoots;
import dev.kilncl.processor.loop.VersionLoops;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.PlanVersions;
import dev.kilncl.processor.prove.SizeArrays;
import dev.kilncl.processor.read.Library;
import dev.kilncl.processor.resolve.CallChains;
import dev.kilncl.processor.resolve.Link;
import dev.kilncl.processor.resolve.Resolve;
import dev.kilncl.processor.schedule.BinAtomics;
import dev.kilncl.processor.schedule.ProposeSchedules;
import dev.kilncl.processor.schedule.Vectorise;
import dev.kilncl.processor.simplify.CarryElements;
import dev.kilncl.processor.simplify.Simplify;
import dev.kilncl.processor.workaround.ForceVectors;
import dev.kilncl.processor.workaround.HideArguments;
import dev.kilncl.processor.workaround.HideBounds;
import dev.kilncl.processor.workaround.HideConstants;
import dev.kilncl.processor.workaround.LimitInlining;
import dev.kilncl.processor.workaround.LimitUnrolling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The passes from a kernel's method to its entries, in their order. */
final class Pipeline {
  /** What each kernel goes through. A comment says what a pass needs of the order. */
  private static final List<Pass> PASSES =
      List.of(
          new Pass("read", Form.READ, Pipeline::read),
          // Every later pass takes an array's identity from its type.
          new Pass(
              "resolve", Form.RESOLVED, (code, problems) -> Resolve.run((Link) code, problems)),
          // Before there are versions, so that its errors do not depend on what is proved or tuned.
          Pass.check(LinkedKernel.class, "find-divergence", Form.RESOLVED, FindDivergence::run),
          // Before loops are put into their counted form.
          Pass.on(LinkedKernel.class, "dissolve-values", Form.RESOLVED, DissolveValues::run),
          // Before the simplifier, which tidies what it has inlined.
          Pass.on(LinkedKernel.class, "drop-arrays", Form.RESOLVED, DropArrays::run),
          // After the errors about what the code means, which must not depend on what is folded.
          Pass.onPrograms("simplify", Form.RESOLVED, Simplify::run),
          // Needs loops in their counted form, and spares the proofs an index.
          Pass.onPrograms("carry-elements", Form.RESOLVED, CarryElements::run),
          // Needs whole conditions, which flattening cuts into statements.
          Pass.on(LinkedKernel.class, "prove", Form.PROVED, PlanVersions::run),
          // Reports what the proofs have seen.
          Pass.check(Plan.class, "find-races", Form.PROVED, plan -> plan.shared().races()),
          // Before the versions that no launch can get to are dropped, since it narrows a test.
          Pass.on(Plan.class, "promote-elements", Form.PROVED, PromoteElements::run),
          // Likewise.
          Pass.on(Plan.class, "carry-stores", Form.PROVED, CarryStores::run),
          // Narrows the tests that schedules copy, and gives local arrays their last lengths.
          Pass.on(Plan.class, "size-arrays", Form.SCHEDULED, SizeArrays::run),
          // Before the passes that copy the fast version.
          Pass.on(Plan.class, "reciprocals", Form.SCHEDULED, MultiplyByReciprocals::run),
          // Gives the fast version a second program.
          Pass.on(Plan.class, "vectorise", Form.SCHEDULED, Vectorise::run),
          // Copies the fast version, and needs each of its loops in one piece.
          Pass.on(Plan.class, "propose-schedules", Form.SCHEDULED, ProposeSchedules::run),
          // Works on the checks that are left.
          Pass.on(Plan.class, "version-loops", Form.SCHEDULED, VersionLoops::run),
          // Takes the kernels with atomics, and copies their versioned loops.
          Pass.on(Plan.class, "bin-atomics", Form.SCHEDULED, BinAtomics::run),
          // Needs the loops whose checks have gone, and leaves loads that nothing uses.
          Pass.onPrograms("reload-choices", Form.SCHEDULED, ReloadChoices::run),
          // Before the passes that hide from drivers what it would see through.
          Pass.onPrograms("simplify", Form.SCHEDULED, Simplify::values),
          // Needs whole expressions, which flattening may cut into statements.
          Pass.on(KernelCode.class, "reciprocal-roots", Form.SCHEDULED, UseReciprocalRoots::run),
          // Needs to know which faults are left, and the headers of loops as they were written.
          Pass.on(Plan.class, "poll-faults", Form.SCHEDULED, PollFaults::run),
          // After the last pass that gives a loop another exit, and needs whole conditions.
          Pass.onPrograms("hide-bounds", Form.SCHEDULED, HideBounds::run),
          // After all that reads or writes nested effects.
          Pass.onPrograms("flatten", Form.FLAT, SequenceEffects::run),
          // Inlines calls, which must be statements of their own.
          Pass.on(Plan.class, "gather-collectives", Form.GATHERED, GatherCollectives::run),
          // Needs all collective operations in one function, and all faults as statements.
          Pass.on(Plan.class, "ensure-convergence", Form.CONVERGENT, EnsureConvergence::run),
          // Measures loops, so it follows all that adds to them, and precedes the other hints.
          Pass.on(Plan.class, "unroll", Form.HINTED, UnrollLoops::run),
          // Follows the inlining, which shows more of an index.
          Pass.onPrograms("limit-unrolling", Form.HINTED, LimitUnrolling::run),
          Pass.on(Plan.class, "mark-alignment", Form.HINTED, MarkAlignment::run),
          // After the last pass that inlines.
          Pass.onPrograms("limit-inlining", Form.HINTED, LimitInlining::run),
          // Needs all shared arrays in the kernel's function, and appends the last operands.
          Pass.on(Plan.class, "pass-local-memory", Form.EXPLICIT, PassLocalMemory::run),
          // Needs the final parameters of the kernel's function, and all that can fault in it.
          Pass.on(Plan.class, "write-entries", Form.ENTRY, WriteEntries::run),
          // Needs the entries, to which it adds parameters.
          Pass.on(KernelEntries.class, "pass-host-values", Form.ENTRY, PassHostValues::run),
          // Needs the loops of the entries.
          Pass.on(KernelCode.class, "force-vectors", Form.ENTRY, ForceVectors::run),
          // After the last pass that makes floating constants, as entries do for reductions.
          Pass.on(KernelCode.class, "hide-constants", Form.ENTRY, HideConstants::run),
          // After the last pass that makes floating operations, as entries do too.
          Pass.on(KernelCode.class, "hide-arguments", Form.ENTRY, HideArguments::run),
          // Last, since what a pause saves is right only for the code as it stands.
          Pass.on(KernelEntries.class, "take-turns", Form.TURNS, TakeTurns::run));

  /** A kernel before the first pass, whose code is still in the library. */
  private record Request(Library library, KernelSpec spec, CallChains chains, Position place)
      implements KernelCode {
    @Override
    public List<Part> parts() {
      return List.of();
    }

    @Override
    public Request map(UnaryOperator<Program> pass) {
      return this;
    }
  }

  private Pipeline() {}

  static List<String> passNames() {
    return PASSES.stream().map(Pass::name).distinct().toList();
  }

  /**
   * Takes a kernel through the passes. Returns nothing if it has errors, which go to {@code
   * problems}.
   *
   * @param place where those are shown that have no place of their own
   */
  static Optional<KernelEntries> run(
      Library library,
      KernelSpec kernel,
      Position place,
      Inspector inspector,
      List<Problem> problems) {
    Request request = new Request(library, kernel, new CallChains(), place);
    List<Problem> found = new ArrayList<>();
    Optional<KernelCode> code = runPasses(request, inspector, found);
    found.forEach(problem -> problems.add(request.chains().relocate(problem)));
    return code.map(KernelEntries.class::cast);
  }

  private static Optional<KernelCode> runPasses(
      KernelCode start, Inspector inspector, List<Problem> problems) {
    KernelCode code = start;
    try {
      for (Pass pass : PASSES) {
        Optional<? extends KernelCode> next = pass.step().run(code, problems);
        if (next.isEmpty()) {
          return Optional.empty();
        }
        code = next.get();
        inspector.after(pass, code);
      }
      return Optional.of(code);
    } catch (Refusal refusal) {
      problems.add(refusal.problem());
      return Optional.empty();
    }
  }

  private static Optional<Link> read(KernelCode code, List<Problem> problems) {
    Request request = (Request) code;
    return Link.read(
        request.library(), request.spec(), request.chains(), request.place(), problems);
  }
}
