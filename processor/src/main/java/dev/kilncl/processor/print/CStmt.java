package dev.kilncl.processor.print;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of C. */
public sealed interface CStmt {
  /** A comment of one line, which may hold any text. */
  record Comment(String text) implements CStmt {}

  /** A macro on a line of its own, which says something about the next statement. */
  record Hint(String macro) implements CStmt {}

  /** A variable or parameter. For an array the name includes the brackets. */
  record Define(String type, String name, @Nullable CExpr value) implements CStmt {}

  /** An expression that is evaluated for its effect. */
  record Do(CExpr expression) implements CStmt {}

  /** An {@code if}. */
  record Branch(CExpr condition, List<CStmt> whenTrue, List<CStmt> whenFalse) implements CStmt {}

  /** A {@code for} loop, which is printed as {@code while} if it has only a test. */
  record For(@Nullable Define start, @Nullable CExpr test, List<CExpr> update, List<CStmt> body)
      implements CStmt {}

  /** A {@code do} loop. */
  record DoWhile(List<CStmt> body, CExpr test) implements CStmt {}

  /** A {@code switch}. */
  record Select(CExpr selector, List<Arm> arms) implements CStmt {}

  /** Case labels and the statements after them. */
  record Arm(List<CExpr> keys, boolean isDefault, List<CStmt> body) {}

  /** A {@code break}, {@code continue}, {@code goto} or {@code return}, with its operand. */
  record Jump(String keyword, @Nullable CExpr operand) implements CStmt {}

  /** The target of a {@code goto}. */
  record Target(String name) implements CStmt {}

  static CStmt when(CExpr condition, CStmt... body) {
    return new Branch(condition, List.of(body), List.of());
  }

  static CStmt result(CExpr value) {
    return new Jump("return", value);
  }

  static CStmt assign(CExpr target, CExpr value) {
    return new Do(target.op("=", value));
  }
}
