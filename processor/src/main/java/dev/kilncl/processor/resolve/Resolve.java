package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.heap.RemoveObjects;
import dev.kilncl.processor.heap.Typed;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.HostInput;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a kernel from the methods that it reaches to code on primitives, records and arrays. */
public final class Resolve {
  /** Types that still grow after so many rounds never stop. */
  private static final int MAX_ROUNDS = 100;

  /** An argument that holds arrays passes nothing itself. Its parts do. */
  private static final Type WHOLE = new RecordType("value", List.of());

  private final Map<Integer, String> values = new TreeMap<>();
  private final Link link;
  private final KernelSpec spec;
  private final Function declaration;
  private final Choices choices = new Choices();
  private final Constructors constructors;
  private final List<Problem> problems = new ArrayList<>();
  private Set<Integer> tracked = Set.of();

  private Resolve(Link link) {
    this.link = link;
    spec = link.spec();
    Function read = link.function(spec.function(), new Position("", "", "", 0));
    List<Variable> parameters = new ArrayList<>();
    for (Variable parameter : read.parameters()) {
      Type type = link.classes.parameterType(read.id(), parameters.size(), read.position());
      String descriptor = Classes.parameter(read.id(), parameters.size());
      boolean hasRows =
          spec.isJagged()
              && type instanceof ArrayType array
              && array.depth() > 1
              && !(array.innermost() instanceof RecordType element && element.isSealed());
      if (hasRows || link.classes.holdsArrays(descriptor, read.position())) {
        values.put(parameters.size(), descriptor);
      }
      parameters.add(
          new Variable(
              parameter.number(),
              parameter.name(),
              values.containsKey(parameters.size()) ? WHOLE : type));
    }
    declaration = new Function(read.id(), read.position(), parameters, read.result(), read.body());
    constructors = new Constructors(link);
  }

  /** Returns the kernel, unless it has problems, which go to {@code problems}. */
  public static Optional<LinkedKernel> run(Link link, List<Problem> problems) {
    Resolve pass = new Resolve(link);
    LinkedKernel kernel = null;
    while (kernel == null && pass.problems.isEmpty()) {
      try {
        kernel = pass.attempt();
      } catch (Choices.Revised revised) {
        pass.problems.clear();
      } catch (Effort.Exhausted exhausted) {
        String text =
            "Finding the classes of this kernel's objects takes over "
                + Effort.MAX_STEPS
                + " steps";
        pass.problems.add(new Problem(Code.TOO_LARGE, text, pass.declaration.position()));
      } catch (Refusal refusal) {
        pass.problems.add(refusal.problem());
      }
    }
    Set<List<Object>> seen = new HashSet<>();
    for (Problem found : pass.problems) {
      Problem problem = link.locate(found);
      // Once a limit is reached, each further call is past it too.
      Object place =
          problem.code() == Code.TOO_LARGE ? "" : System.identityHashCode(problem.position());
      if (seen.add(List.of(problem.text(), place))) {
        problems.add(problem);
      }
    }
    return Optional.ofNullable(kernel);
  }

  /** Returns null if there are problems, or if an assumption has been revised. */
  private @Nullable LinkedKernel attempt() {
    Findings findings = new Findings();
    List<Type> arguments = arguments(findings);
    // The types that one round finds for the next name hidden parameters by their numbers.
    HostInputs host = new HostInputs(arguments.size(), tracked);
    Specialise round;
    List<Function> roots = new ArrayList<>();
    int rounds = 0;
    do {
      if (++rounds > MAX_ROUNDS) {
        throw new Refusal(
            Code.DYNAMIC, "The types in this kernel never settle", declaration.position());
      }
      findings.hasGrown = false;
      round = new Specialise(link, choices, findings, constructors, host);
      roots.clear();
      roots.add(round.root(declaration, arguments));
      if (spec.combiner() != null) {
        Function combiner = link.function(spec.combiner(), declaration.position());
        roots.add(round.root(combiner, List.of(declaration.result(), declaration.result())));
      }
    } while (findings.hasGrown);
    Typed typed =
        new Typed(
            round.functions,
            round.inlined,
            round.thrown,
            findings.layouts,
            findings.tags,
            host.result(values),
            arguments.size());
    return isRefused(typed, roots) ? null : finish(typed, roots, arguments);
  }

  /** Constants that the callers pass may still keep a kernel from what is refused. */
  private boolean isRefused(Typed typed, List<Function> roots) {
    List<Function> reached = typed.reachedFrom(roots);
    for (Function function : reached) {
      for (Expr.OnObjects node : Nodes.find(Expr.OnObjects.class, function.body())) {
        if (node.op() instanceof ObjectOp.Refuse refused) {
          problems.add(refused.problem());
        }
      }
    }
    List<String> ids =
        reached.stream()
            .map(function -> function.id().substring(0, function.id().lastIndexOf('@')))
            .toList();
    if (!problems.isEmpty()
        && choices.folded.isEmpty()
        && problems.stream().noneMatch(problem -> problem.code() == Code.TOO_LARGE)) {
      choices.folded.addAll(ids);
      throw new Choices.Revised();
    }
    return !problems.isEmpty();
  }

  private @Nullable LinkedKernel finish(Typed typed, List<Function> roots, List<Type> given) {
    RemoveObjects lowering = new RemoveObjects(typed, spec.depth());
    List<Program> programs = lowering.run(roots, Limits.MAX_LOCAL_ARRAY_BYTES);
    choices.putInSlots(lowering.outliving().stream().map(NewArrays::place).toList());
    List<Type> types = new ArrayList<>(given);
    typed.host().parameters().forEach(hidden -> types.add(hidden.type()));
    Set<Integer> needed = mayHoldNulls(types, ArrayUse.of(programs.get(0)));
    if (!needed.equals(tracked)) {
      tracked = needed;
      return null;
    } else if (!choices.readsTables
        && programs.stream().mapToLong(Program::tableBytes).sum() > Program.MAX_TABLE_BYTES) {
      choices.readsTables = true;
      return null;
    }
    List<Variable> parameters = new ArrayList<>(declaration.parameters());
    List<Variable> all = programs.get(0).kernel().parameters();
    List<Type> arguments = new ArrayList<>(given.stream().map(lowering::erase).toList());
    for (HostInput.Parameter hidden : typed.host().parameters()) {
      parameters.add(
          new Variable(all.get(parameters.size()).number(), hidden.name(), hidden.type()));
      arguments.add(lowering.erase(hidden.type()));
    }
    List<EnumType> enums =
        Stream.concat(
                Stream.concat(
                        parameters.stream().map(Variable::type), Stream.of(declaration.result()))
                    .flatMap(Type::parts),
                link.types())
            .filter(EnumType.class::isInstance)
            .map(EnumType.class::cast)
            .distinct()
            .toList();
    LinkedKernel kernel =
        new LinkedKernel(
            spec,
            new Function(
                declaration.id(),
                declaration.position(),
                parameters,
                declaration.result(),
                List.of()),
            List.copyOf(arguments),
            programs.get(0),
            programs.size() > 1 ? programs.get(1) : null,
            enums,
            link.copies(declaration.position()),
            typed.host());
    Limits.check(kernel);
    return kernel;
  }

  /** The types of what a launcher passes. */
  private List<Type> arguments(Findings findings) {
    List<Type> arguments = new ArrayList<>();
    for (Variable parameter : declaration.parameters()) {
      int p = arguments.size();
      String whole = values.get(p);
      Type type =
          whole == null
              ? parameter.type()
              : Parts.root(findings, new Parts.Path(p, parameter.name(), ""), whole);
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
  private static Set<Integer> mayHoldNulls(List<Type> parameters, ArrayUse use) {
    return use.written().stream()
        .filter(p -> !use.read().contains(p))
        .filter(p -> !(((ArrayType) parameters.get(p)).innermost() instanceof Primitive))
        .collect(Collectors.toSet());
  }
}
