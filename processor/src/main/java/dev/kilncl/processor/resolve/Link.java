package dev.kilncl.processor.resolve;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Calls;
import dev.kilncl.processor.read.Classes;
import dev.kilncl.processor.read.Dependency;
import dev.kilncl.processor.read.Library;
import dev.kilncl.processor.read.Member;
import dev.kilncl.processor.read.StandIns;
import dev.kilncl.processor.read.StaticField;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The code that one kernel reaches, which is read as it is asked for, and what is wrong in it. */
public final class Link implements KernelCode {
  static final int MAX_CALL_DEPTH = 200;

  /** The JDK's code for these is vast, and ends in what a device lacks. */
  private static final Pattern FOR_THE_HOST =
      Pattern.compile(
          "(java\\.(io|math|net|nio|security|text|lang\\.(invoke|ref|reflect)|util\\.(concurrent|logging|regex|stream))|sun)\\.");

  final Classes classes;
  final Effort effort = new Effort();
  private final Library library;
  private final KernelSpec kernel;
  private final CallChains chains;
  private final Map<String, Member> reached = new LinkedHashMap<>();
  private final Set<Dependency> dependencies = new LinkedHashSet<>();

  private Link(Library library, KernelSpec kernel, CallChains chains) {
    this.library = library;
    this.kernel = kernel;
    this.chains = chains;
    classes = new Classes(library, dependencies);
  }

  /**
   * Reads a kernel's method. Returns nothing if it has a problem, which goes to {@code problems}.
   */
  public static Optional<Link> read(
      Library library,
      KernelSpec kernel,
      CallChains chains,
      Position place,
      List<Problem> problems) {
    Link link = new Link(library, kernel, chains);
    Problem problem = link.member(kernel.function(), place).problem();
    if (problem != null) {
      problems.add(link.locate(problem));
    }
    return problem == null ? Optional.of(link) : Optional.empty();
  }

  @Override
  public KernelSpec spec() {
    return kernel;
  }

  /** Shows the methods outside the JDK that the kernel calls by name. */
  @Override
  public List<Part> parts() {
    Map<String, Function> functions = new LinkedHashMap<>();
    Function root = requireNonNull(reached.get(kernel.function())).function();
    show(root, new HashSet<>(), functions);
    return List.of(new Part("kernel", new Program(functions)));
  }

  private void show(Function function, Set<String> seen, Map<String, Function> functions) {
    for (Expr node : Nodes.find(Expr.class, function.body())) {
      String id =
          node instanceof Expr.Call call
              ? call.function()
              : node instanceof Expr.Construct made && made.type().isLambda()
                  ? made.type().name()
                  : "";
      boolean isNew = !id.isEmpty() && seen.size() < MAX_CALL_DEPTH && seen.add(id);
      Function callee = isNew ? preview(id, -1, function.position()) : null;
      if (callee != null) {
        show(callee, seen, functions);
      }
    }
    functions.put(function.id(), function);
  }

  @Override
  public KernelCode map(UnaryOperator<Program> pass) {
    throw new IllegalStateException("a kernel is not whole until it is resolved");
  }

  /** Takes in a function that the code at {@code use} needs, or refuses that code. */
  Member member(String id, Position use) {
    Member member = reached.get(id);
    if (member == null) {
      member = library.get(id, use);
      chains.add(member, use);
      dependencies.addAll(member.dependencies());
      reached.put(id, member);
    }
    return member;
  }

  /** The same for one that must have a body. */
  Function function(String id, Position use) {
    if (FOR_THE_HOST.matcher(id).lookingAt()) {
      String owner = id.substring(0, id.indexOf('#'));
      throw Calls.noDeviceVersion(
          owner, id.substring(owner.length() + 1).replaceFirst("\\(.*", ""), use);
    }
    Member member = member(id, use);
    Problem problem = member.problem();
    if (problem != null) {
      throw new Refusal(problem).calledFrom(use);
    }
    return member.function();
  }

  /**
   * Reads a function that may not be needed. Returns null for the JDK's own, and for a missing one.
   */
  @Nullable Function preview(String id, int arguments, Position use) {
    try {
      String chosen = standIn(id, arguments, use);
      boolean isJdks = chosen.equals(id) && classes.isJdk(id.substring(0, id.indexOf('#')), use);
      return isJdks ? null : library.get(chosen, use).function();
    } catch (Refusal unreadable) {
      return null;
    }
  }

  /** All types that the functions so far name. */
  Stream<Type> types() {
    return reached.values().stream().flatMap(member -> member.function().types());
  }

  String standIn(String id, int arguments, Position use) {
    return library.standIn(id, arguments, use);
  }

  StandIns.Method standIn(ObjectOp.Dispatch call, Position use) {
    return library.standIn(call, use);
  }

  StaticField staticField(FieldName field, Position use) {
    return library.staticField(field, use, dependencies);
  }

  List<LinkedKernel.Copy> copies(Position kernelPosition) {
    return library.copies(dependencies, kernelPosition);
  }

  /** Says where the user's code meets a problem. */
  Problem locate(Problem found) {
    Problem problem = chains.relocate(found);
    Position at = problem.position();
    boolean isInKernel =
        at.method().equals(kernel.name()) && kernel.function().startsWith(at.className() + "#");
    String through = isInKernel ? "" : " (reached from kernel " + kernel.name() + ")";
    return problem.shownAt(at, through);
  }
}
