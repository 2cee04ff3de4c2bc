package dev.kilncl.processor.lower;

import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CFunction;
import dev.kilncl.processor.print.CStmt;
import dev.kilncl.processor.print.Walk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes a group kernel's function resumable, so that one work-item of a driver can run a whole
 * group without a barrier. PoCL crashes on some barriers, and moves loads across others.
 *
 * <p>At a {@link #PAUSE} the function keeps its live variables and returns the pause's number.
 * Called with that number, it goes on from there. It returns 0 at its end.
 */
final class TakeTurns {
  /** Where every work-item must have been before any goes on. */
  static final CStmt PAUSE = new CStmt.Target("kiln_pause");

  /** The index of the work-item whose turn it is. */
  static final String ITEM = "kiln_turn";

  static final String FROM = "kiln_from";
  static final String KEPT = "kiln_kept";

  private static final CStmt END = CStmt.result(CExpr.atom(0));

  /**
   * The function, and what it keeps for a work-item.
   *
   * @param fields the variables among the members of the struct {@code keptType}
   */
  record Result(CFunction function, String keptType, Set<String> fields) {}

  private final Set<CExpr> assigned;

  /** The parameters and variables that have the same value whenever they are computed. */
  private final Set<String> steady = new HashSet<>();

  private final Set<String> variables = new HashSet<>();
  private final Map<String, String> fields = new LinkedHashMap<>();
  private final List<CStmt.Arm> resumptions = new ArrayList<>();

  private TakeTurns(CFunction function) {
    assigned = Walk.assigned(function.body());
  }

  /** Takes a function whose body lacks the {@code storage} of its own arrays. */
  static Result run(CFunction function, List<CStmt.Define> storage, ProgramBuilder program) {
    TakeTurns pass = new TakeTurns(function);
    List<CStmt.Define> scope =
        function.parameters().stream()
            .filter(p -> pass.assigned.contains(CExpr.atom(p.name())))
            .toList();
    scope.forEach(parameter -> pass.variables.add(parameter.name()));
    List<CStmt> rest = pass.list(function.body(), scope, Set.of());

    List<CStmt> body = new ArrayList<>();
    StringBuilder struct = new StringBuilder("typedef struct {\n");
    pass.fields.forEach((name, type) -> struct.append("  " + type + " " + name + ";\n"));
    for (CStmt.Define array : storage) {
      String name = array.name().substring(0, array.name().indexOf('['));
      struct.append("  " + array.type() + " " + array.name() + ";\n");
      body.add(new CStmt.Define(array.type() + " *", name, kept(name)));
    }
    String type = "kiln_kept_" + program.functionCount();
    program.support.define(
        type, struct + (pass.fields.isEmpty() ? "  char kiln_nothing;\n" : "") + "} " + type + ";");
    body.add(new CStmt.Select(CExpr.atom(FROM), pass.resumptions));
    body.addAll(rest);
    body.add(END);

    List<CStmt.Define> parameters = new ArrayList<>();
    parameters.add(new CStmt.Define("int", ITEM, null));
    parameters.add(new CStmt.Define("int", FROM, null));
    parameters.add(new CStmt.Define(type + " *", KEPT, null));
    parameters.addAll(function.parameters());
    return new Result(
        new CFunction(function.comment(), "static inline int", "", parameters, body),
        type,
        pass.fields.keySet());
  }

  /** Takes the variables in scope before the statements, and the names that are read after them. */
  private List<CStmt> list(List<CStmt> statements, List<CStmt.Define> outer, Set<String> after) {
    Map<String, Integer> lastUses = new HashMap<>();
    for (int i = 0; i < statements.size(); i++) {
      for (String name : Walk.atoms(statements.subList(i, i + 1))) {
        lastUses.put(name, i);
      }
    }
    Set<String> later = new HashSet<>(after);
    later.addAll(lastUses.keySet());
    List<CStmt.Define> scope = new ArrayList<>(outer);
    List<CStmt> out = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      CStmt node = statements.get(i);
      if (node.equals(PAUSE)) {
        pause(scope, later, out);
      } else {
        out.add(statement(node, scope, later));
      }
      int done = i;
      later.removeIf(name -> !after.contains(name) && lastUses.getOrDefault(name, 0) <= done);
    }
    return out;
  }

  private CStmt statement(CStmt node, List<CStmt.Define> scope, Set<String> later) {
    if (node instanceof CStmt.Define s) {
      declare(s, scope);
    } else if (node instanceof CStmt.Branch s) {
      return new CStmt.Branch(
          s.condition(), list(s.whenTrue(), scope, later), list(s.whenFalse(), scope, later));
    } else if (node instanceof CStmt.For s) {
      List<CStmt.Define> inner = new ArrayList<>(scope);
      if (s.start() != null) {
        declare(s.start(), inner);
      }
      return new CStmt.For(
          s.start(), s.test(), s.update(), list(s.body(), inner, among(inner, later)));
    } else if (node instanceof CStmt.DoWhile s) {
      return new CStmt.DoWhile(list(s.body(), scope, among(scope, later)), s.test());
    } else if (node instanceof CStmt.Select s) {
      return new CStmt.Select(
          s.selector(),
          s.arms().stream()
              .map(
                  arm -> new CStmt.Arm(arm.keys(), arm.isDefault(), list(arm.body(), scope, later)))
              .toList());
    }
    return node instanceof CStmt.Jump s && s.keyword().equals("return") ? END : node;
  }

  /** A loop's own variables do not outlive an iteration. */
  private static Set<String> among(List<CStmt.Define> scope, Set<String> names) {
    return scope.stream()
        .map(CStmt.Define::name)
        .filter(names::contains)
        .collect(Collectors.toSet());
  }

  private void declare(CStmt.Define variable, List<CStmt.Define> scope) {
    scope.add(variable);
    variables.add(variable.name());
    if (variable.value() != null
        && !assigned.contains(CExpr.atom(variable.name()))
        && Walk.parts(variable.value()).allMatch(this::isSteady)) {
      steady.add(variable.name());
    }
  }

  /** A division may trap where the declaration was skipped. */
  private boolean isSteady(CExpr part) {
    if (part instanceof CExpr.Atom e) {
      return !variables.contains(e.text()) || steady.contains(e.text());
    } else if (part instanceof CExpr.Infix e) {
      return !e.operator().equals("/") && !e.operator().equals("%");
    } else if (part instanceof CExpr.Postfix e) {
      return e.operator().startsWith(".");
    }
    return !(part instanceof CExpr.Invoke || part instanceof CExpr.Subscript);
  }

  private void pause(List<CStmt.Define> scope, Set<String> later, List<CStmt> out) {
    Set<String> live = new HashSet<>(later);
    Deque<CStmt> restoring = new ArrayDeque<>();
    for (int i = scope.size() - 1; i >= 0; i--) {
      CStmt.Define variable = scope.get(i);
      CExpr name = CExpr.atom(variable.name());
      CExpr value = variable.value();
      if (!live.contains(variable.name())) {
        continue;
      }
      if (value != null && steady.contains(variable.name())) {
        live.addAll(Walk.atoms(List.of(variable)));
        restoring.push(
            CStmt.assign(
                name, value instanceof CExpr.Braces ? value.cast(variable.type()) : value));
      } else {
        fields.put(variable.name(), variable.type());
        out.add(CStmt.assign(kept(variable.name()), name));
        restoring.push(CStmt.assign(name, kept(variable.name())));
      }
    }
    CExpr number = CExpr.atom(resumptions.size() + 1);
    String label = "kiln_resume_" + (resumptions.size() + 1);
    resumptions.add(
        new CStmt.Arm(List.of(number), false, List.of(new CStmt.Jump("goto", CExpr.atom(label)))));
    out.add(CStmt.result(number));
    out.add(new CStmt.Target(label));
    out.addAll(restoring);
  }

  private static CExpr kept(String name) {
    return new CExpr.Postfix(CExpr.atom(KEPT), "->" + name);
  }
}
