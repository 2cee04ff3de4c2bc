package dev.kilncl.processor.print;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the parts of C's statements and expressions. */
public final class Walk {
  private Walk() {}

  /** An expression and all that it is made of. */
  public static Stream<CExpr> parts(CExpr node) {
    return Stream.concat(Stream.of(node), operands(node).stream().flatMap(Walk::parts));
  }

  private static List<CExpr> operands(CExpr node) {
    if (node instanceof CExpr.Invoke e) {
      return e.arguments();
    } else if (node instanceof CExpr.Prefix e) {
      return List.of(e.operand());
    } else if (node instanceof CExpr.Infix e) {
      return List.of(e.left(), e.right());
    } else if (node instanceof CExpr.Postfix e) {
      return List.of(e.operand());
    } else if (node instanceof CExpr.Subscript e) {
      return List.of(e.array(), e.index());
    } else if (node instanceof CExpr.Ternary e) {
      return List.of(e.condition(), e.whenTrue(), e.whenFalse());
    }
    return node instanceof CExpr.Braces e ? e.items() : List.of();
  }

  /** Every expression in some statements, with its parts. */
  public static Stream<CExpr> expressions(List<CStmt> statements) {
    return statements.stream().flatMap(Walk::expressions);
  }

  private static Stream<CExpr> expressions(CStmt node) {
    List<CExpr> own = new ArrayList<>();
    List<CStmt> inner = new ArrayList<>();
    if (node instanceof CStmt.Define s && s.value() != null) {
      own.add(s.value());
    } else if (node instanceof CStmt.Do s) {
      own.add(s.expression());
    } else if (node instanceof CStmt.Branch s) {
      own.add(s.condition());
      inner.addAll(s.whenTrue());
      inner.addAll(s.whenFalse());
    } else if (node instanceof CStmt.For s) {
      Stream.ofNullable(s.start()).forEach(inner::add);
      Stream.ofNullable(s.test()).forEach(own::add);
      own.addAll(s.update());
      inner.addAll(s.body());
    } else if (node instanceof CStmt.DoWhile s) {
      own.add(s.test());
      inner.addAll(s.body());
    } else if (node instanceof CStmt.Select s) {
      own.add(s.selector());
      s.arms().forEach(arm -> inner.addAll(arm.body()));
    } else if (node instanceof CStmt.Jump s && s.operand() != null) {
      own.add(s.operand());
    }
    return Stream.concat(own.stream().flatMap(Walk::parts), expressions(inner));
  }

  /** The names and literals in some statements. */
  public static Set<String> atoms(List<CStmt> statements) {
    return expressions(statements)
        .filter(CExpr.Atom.class::isInstance)
        .map(e -> ((CExpr.Atom) e).text())
        .collect(Collectors.toSet());
  }

  /** What some statements assign to. */
  public static Set<CExpr> assigned(List<CStmt> statements) {
    Set<CExpr> targets = new HashSet<>();
    expressions(statements)
        .forEach(
            node -> {
              if (node instanceof CExpr.Infix e && e.operator().matches("[-+*&|^]?=")) {
                targets.add(e.left());
              } else if (node instanceof CExpr.Postfix e && e.operator().equals("++")) {
                targets.add(e.operand());
              }
            });
    return targets;
  }
}
