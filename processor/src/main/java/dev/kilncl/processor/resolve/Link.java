package dev.kilncl.processor.resolve;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers the code that one kernel reaches, and what is wrong in it. */
final class Link {
  static final int MAX_CALL_DEPTH = 200;

  private final Library library;
  private final KernelSpec kernel;
  private final Map<String, Library.Member> reached = new LinkedHashMap<>();
  private final Set<String> active = new HashSet<>();
  private final List<Problem> problems = new ArrayList<>();

  Link(Library library, KernelSpec kernel) {
    this.library = library;
    this.kernel = kernel;
  }

  KernelSpec kernel() {
    return kernel;
  }

  List<Problem> problems() {
    return List.copyOf(problems);
  }

  List<Library.Member> reached() {
    return List.copyOf(reached.values());
  }

  /** Takes in a function that the code at {@code use} needs, with all that it calls. */
  void reach(String id, Position use) {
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

  /** Returns a function that has been reached without problems. */
  Function function(String id) {
    return requireNonNull(reached.get(id)).function();
  }

  private void visit(Library.Member member, Position use) {
    Function function = member.function();
    reached.put(function.id(), member);
    active.add(function.id());
    // What has no source here is reported at the call that leads to it. So is a field's value.
    boolean isField = isField(function.id());
    boolean isBridge = function.id().contains("#as:");
    for (Problem problem : member.problems()) {
      Position at = problem.position();
      boolean moves = member.isStored() || isBridge || (isField && problem.code() == Code.FIELD);
      String where = member.isStored() ? ", at " + at.file() + ":" + at.line() : "";
      add(new Problem(problem.code(), problem.text() + where, moves ? use : at));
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
    // What a refused field's initialiser calls is the host's code, and may hold anything.
    List<Stmt> body = isField && !member.problems().isEmpty() ? List.of() : function.body();
    for (Expr part : Nodes.find(Expr.class, body)) {
      if (part instanceof Expr.Call call) {
        reach(call.function(), member.isStored() ? use : call.position());
      } else if (part instanceof Expr.Construct made && made.type().isLambda()) {
        reach(made.type().name(), member.isStored() ? use : function.position());
      }
    }
    active.remove(function.id());
    if (isField && !callsOnlyFixedCode(function, true, new HashSet<>())) {
      add(
          new Problem(
              Code.FIELD, "A device may not compute the value that this field was given", use));
    }
  }

  private static boolean isField(String id) {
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
        Library.Member callee = reached.get(call.function());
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

  void add(Problem problem) {
    Position at = problem.position();
    boolean isInKernel =
        at.method().equals(kernel.name()) && kernel.function().startsWith(at.className() + "#");
    String through = isInKernel ? "" : " (reached from kernel " + kernel.name() + ")";
    problems.add(new Problem(problem.code(), problem.text() + through, at));
  }
}
