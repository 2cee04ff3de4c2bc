package dev.kilncl.processor.resolve;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes a kernel from the methods that it reaches to specialised code. */
public final class Resolve {
  private Resolve() {}

  /** Returns the kernel, unless it has problems, which go to {@code problems}. */
  public static Optional<LinkedKernel> run(Link link, List<Problem> problems) {
    try {
      return Optional.of(specialise(link, link.spec()));
    } catch (Refusal refusal) {
      refusal.problem().ifPresent(link::add);
      problems.addAll(link.problems());
      return Optional.empty();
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
    Type result = declaration.result();
    Program combiner =
        spec.combiner() == null
            ? null
            : Specialise.run(link, link.function(spec.combiner()), List.of(result, result));

    List<EnumType> enums =
        link.reached().stream()
            .flatMap(member -> member.function().types())
            .filter(EnumType.class::isInstance)
            .map(EnumType.class::cast)
            .distinct()
            .toList();
    if (!enums.isEmpty()) {
      arguments = arguments.stream().map(EraseEnums::erase).toList();
      program = EraseEnums.run(program);
      combiner = combiner == null ? null : EraseEnums.run(combiner);
    }
    LinkedKernel kernel =
        new LinkedKernel(spec, declaration, arguments, program, combiner, enums, link.copies());
    Limits.check(kernel);
    return kernel;
  }

  /** The types of what a launcher passes, given the arrays whose stores are to be noted. */
  private static List<Type> arguments(Function kernel, Set<Integer> tracked) {
    List<Type> arguments = new ArrayList<>();
    for (Variable parameter : kernel.parameters()) {
      int p = arguments.size();
      Type type = parameter.type();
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
