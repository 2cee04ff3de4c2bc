package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.store.StoredUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes a kernel from the ids of its functions to specialised code. */
public final class LinkKernel {
  private LinkKernel() {}

  /** Returns the kernel, unless it has problems, which go to {@code problems}. */
  public static Optional<LinkedKernel> run(
      Library library, KernelSpec spec, Position place, List<Problem> problems) {
    Link link = new Link(library, spec);
    link.reach(spec.function(), place);
    if (spec.combiner() != null) {
      link.reach(spec.combiner(), place);
    }
    try {
      return link.problems().isEmpty() ? Optional.of(specialise(link, spec)) : Optional.empty();
    } catch (Refusal refusal) {
      refusal.problem().ifPresent(link::add);
      return Optional.empty();
    } finally {
      problems.addAll(link.problems());
    }
  }

  private static LinkedKernel specialise(Link link, KernelSpec spec) {
    Function declaration = link.function(spec.function());
    List<Type> arguments = arguments(declaration, Set.of());
    Program program = Specialise.run(link, declaration, arguments);
    Set<Integer> tracked = mayHoldNulls(declaration, ArrayUse.of(program));
    if (!tracked.isEmpty()) {
      arguments = arguments(declaration, tracked);
      program = Specialise.run(link, declaration, arguments);
    }
    Type result = program.kernel().result();
    Program combiner =
        spec.combiner() == null
            ? null
            : Specialise.run(link, link.function(spec.combiner()), List.of(result, result));

    String home = link.reached().get(0).unit();
    List<LinkedKernel.Copy> copies =
        link.reached().stream()
            .filter(member -> !member.unit().equals(home))
            .map(
                m ->
                    new LinkedKernel.Copy(
                        m.unit(), m.function().id(), StoredUnit.fingerprint(m.function())))
            .toList();
    List<EnumType> enums =
        link.reached().stream()
            .flatMap(member -> member.function().types())
            .filter(EnumType.class::isInstance)
            .map(EnumType.class::cast)
            .distinct()
            .toList();
    LinkedKernel kernel =
        new LinkedKernel(spec, declaration, arguments, program, combiner, enums, copies);
    Limits.check(kernel);
    return kernel;
  }

  /** The types of what a launcher passes, given the arrays whose stores are to be noted. */
  private static List<Type> arguments(Function kernel, Set<Integer> tracked) {
    List<Type> arguments = new ArrayList<>();
    for (Variable parameter : kernel.parameters()) {
      int p = arguments.size();
      Type type = InferTypes.erase(parameter.type());
      arguments.add(
          type instanceof ArrayType array
              ? ArrayType.of(
                  array.innermost(),
                  array.depth(),
                  level -> new Origin.Argument(p, level, tracked.contains(p)))
              : type);
    }
    return List.copyOf(arguments);
  }

  /** The arrays of records or enums that are written and never read. */
  private static Set<Integer> mayHoldNulls(Function declaration, ArrayUse use) {
    return use.written().stream()
        .filter(p -> !use.read().contains(p))
        .filter(
            p ->
                !(((ArrayType) declaration.parameters().get(p).type()).innermost()
                    instanceof Primitive))
        .collect(Collectors.toSet());
  }
}
