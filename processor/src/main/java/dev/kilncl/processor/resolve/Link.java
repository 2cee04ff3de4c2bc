package dev.kilncl.processor.resolve;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Dependency;
import dev.kilncl.processor.read.Library;
import dev.kilncl.processor.read.Member;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The code that one kernel reaches, and what is wrong in it. */
public final class Link implements KernelCode {
  static final int MAX_CALL_DEPTH = 200;

  private final Library library;
  private final KernelSpec kernel;
  private final CallChains chains;

  /** Each after those that it needs. */
  private final Map<String, Member> reached = new LinkedHashMap<>();

  private final Set<String> active = new HashSet<>();
  private final Set<Dependency> dependencies = new LinkedHashSet<>();
  private final List<Problem> problems = new ArrayList<>();

  private Link(Library library, KernelSpec kernel, CallChains chains) {
    this.library = library;
    this.kernel = kernel;
    this.chains = chains;
  }

  /**
   * Reads what a kernel calls by name. What it calls through interfaces is added as specialisation
   * finds it. Returns nothing if there are problems, which go to {@code problems}.
   */
  public static Optional<Link> read(
      Library library,
      KernelSpec kernel,
      CallChains chains,
      Position place,
      List<Problem> problems) {
    Link link = new Link(library, kernel, chains);
    link.reach(kernel.function(), place);
    if (kernel.combiner() != null) {
      link.reach(kernel.combiner(), place);
    }
    problems.addAll(link.problems);
    return link.problems.isEmpty() ? Optional.of(link) : Optional.empty();
  }

  @Override
  public KernelSpec spec() {
    return kernel;
  }

  @Override
  public List<Part> parts() {
    Map<String, Function> functions = new LinkedHashMap<>();
    reached.forEach((id, member) -> functions.put(id, member.function()));
    functions.put(kernel.function(), functions.remove(kernel.function()));
    return List.of(new Part("kernel", new Program(functions)));
  }

  @Override
  public KernelCode map(UnaryOperator<Program> pass) {
    throw new IllegalStateException("a kernel is not whole until it is resolved");
  }

  List<Problem> problems() {
    return List.copyOf(problems);
  }

  Collection<Member> reached() {
    return reached.values();
  }

  List<LinkedKernel.Copy> copies() {
    return library.copies(dependencies, function(kernel.function()).position());
  }

  /** Returns a function that has been reached without problems. */
  Function function(String id) {
    return requireNonNull(reached.get(id)).function();
  }

  /** Takes in the function that a call runs, given its receiver's own type, and returns its id. */
  String select(Expr.Dispatch call, Type receiver) {
    String id = library.select(call, receiver, dependencies);
    reach(id, call.position());
    if (!problems.isEmpty()) {
      throw Refusal.alreadyReported();
    }
    return id;
  }

  boolean succeeds(Expr.Cast cast, Type operand) {
    return library.succeeds(cast, operand, dependencies);
  }

  /** Takes in a function that the code at {@code use} needs, with all that it calls. */
  private void reach(String id, Position use) {
    if (active.contains(id)) {
      add(new Problem(Code.RECURSION, "This call is recursive", use));
    } else if (active.size() >= MAX_CALL_DEPTH) {
      add(new Problem(Code.TOO_LARGE, "Calls go over " + MAX_CALL_DEPTH + " levels deep", use));
    } else if (!reached.containsKey(id)) {
      try {
        visit(library.get(id, use), use);
      } catch (Refusal refusal) {
        refusal.problem().ifPresent(this::add);
      }
    }
  }

  private void visit(Member member, Position use) {
    Function function = member.function();
    boolean isField = isField(function.id());
    chains.add(member, use);
    dependencies.addAll(member.dependencies());
    for (Problem problem : member.problems()) {
      // What is wrong with a field's value is wrong only where a kernel uses it.
      boolean moves = isField && problem.code() == Code.FIELD;
      add(moves ? new Problem(problem.code(), problem.text(), use) : problem);
    }
    if (function.id().equals(kernel.function())) {
      // Specialisation would find these too, but runs only if there is no other error.
      for (Expr.Allocate array : Shaping.sizedByLaunch(function)) {
        add(
            new Problem(
                Code.ARRAY_CREATION,
                "This array's size is known only at run time",
                array.position()));
      }
    }
    // Further problems below a library's would all be shown at the same call.
    if (member.problems().isEmpty() || member.home() == Member.Home.PROJECT) {
      active.add(function.id());
      for (Member.Reference reference : member.references()) {
        reach(reference.id(), reference.position());
      }
      active.remove(function.id());
    }
    reached.put(function.id(), member);
    if (isField && !callsOnlyFixedCode(function, true, new HashSet<>())) {
      add(
          new Problem(
              Code.FIELD, "A device may not compute the value that this field was given", use));
    }
  }

  static boolean isField(String id) {
    return !id.contains("(");
  }

  /**
   * A static field's initialiser runs again on the device, which gives the field's value only if
   * the code is exact and reads no other static field: that may not have been set yet when the JVM
   * ran it.
   */
  private boolean callsOnlyFixedCode(Function function, boolean isInitialiser, Set<String> seen) {
    for (Node node : Nodes.find(Node.class, function.body())) {
      if (node instanceof Stmt.Print
          || node instanceof Expr.Dispatch
          || node instanceof Expr.Intrinsic
          || (node instanceof Expr.Operation e && !e.operator().isExact())) {
        return false;
      }
      if (node instanceof Expr.Call call) {
        Member callee = reached.get(call.function());
        boolean isFixed =
            isField(call.function())
                ? isInitialiser
                : callee == null
                    || !seen.add(call.function())
                    || callsOnlyFixedCode(callee.function(), false, seen);
        if (!isFixed) {
          return false;
        }
      }
    }
    return true;
  }

  void add(Problem found) {
    Problem problem = chains.relocate(found);
    Position at = problem.position();
    boolean isInKernel =
        at.method().equals(kernel.name()) && kernel.function().startsWith(at.className() + "#");
    String through = isInKernel ? "" : " (reached from kernel " + kernel.name() + ")";
    problems.add(new Problem(problem.code(), problem.text() + through, at, problem.isInLibrary()));
  }
}
