package dev.kilncl.processor.print;

import java.util.List;
import java.util.StringJoiner;

/** Prints expressions, with the parentheses that C needs and those that a reader does. */
public final class Expressions {
  private static final int ASSIGNMENT = 0;
  private static final int TERNARY = 1;
  private static final int LOGICAL = 2;
  private static final int COMPARISON = 3;
  private static final int BITWISE = 4;
  private static final int SUM = 5;
  private static final int PRODUCT = 6;
  private static final int PREFIX = 7;
  private static final int POSTFIX = 8;

  private Expressions() {}

  static String print(List<CExpr> expressions) {
    StringJoiner joined = new StringJoiner(", ");
    for (CExpr expression : expressions) {
      joined.add(print(expression));
    }
    return joined.toString();
  }

  public static String print(CExpr node) {
    if (node instanceof CExpr.Atom e) {
      return e.text();
    } else if (node instanceof CExpr.Invoke e) {
      return e.function() + "(" + print(e.arguments()) + ")";
    } else if (node instanceof CExpr.Prefix e) {
      // Two signs in a row would read as a decrement.
      return e.operator() + operand(e.operand(), e.operator().equals("-") ? POSTFIX : PREFIX);
    } else if (node instanceof CExpr.Postfix e) {
      return operand(e.operand(), POSTFIX) + e.operator();
    } else if (node instanceof CExpr.Subscript e) {
      return operand(e.array(), POSTFIX) + "[" + print(e.index()) + "]";
    } else if (node instanceof CExpr.Ternary e) {
      return operand(e.condition(), LOGICAL)
          + " ? "
          + operand(e.whenTrue(), LOGICAL)
          + " : "
          + operand(e.whenFalse(), TERNARY);
    } else if (node instanceof CExpr.Braces e) {
      return "{" + print(e.items()) + "}";
    }
    return infix((CExpr.Infix) node);
  }

  private static String infix(CExpr.Infix node) {
    if (node.operator().equals(",")) {
      return "(" + print(List.of(node.left(), node.right())) + ")";
    }
    int level = level(node);
    // The levels merge some of C's, and put the bitwise operators where Java programmers look for
    // them. So those operators, and comparisons, parenthesise every operand that could be confused.
    int inner =
        switch (level) {
          case BITWISE -> PREFIX;
          case COMPARISON -> SUM;
          default -> level + 1;
        };
    boolean chains =
        level >= SUM
            || (level == LOGICAL
                && node.left() instanceof CExpr.Infix left
                && left.operator().equals(node.operator()));
    return operand(node.left(), chains ? level : inner)
        + " "
        + node.operator()
        + " "
        + operand(node.right(), inner);
  }

  private static String operand(CExpr node, int least) {
    return level(node) < least ? "(" + print(node) + ")" : print(node);
  }

  private static int level(CExpr node) {
    if (node instanceof CExpr.Infix e) {
      return switch (e.operator()) {
        case "*", "/", "%" -> PRODUCT;
        case "+", "-" -> SUM;
        case "&", "|", "^", "<<", ">>" -> BITWISE;
        case "==", "!=", "<", "<=", ">", ">=" -> COMPARISON;
        case "&&", "||" -> LOGICAL;
        default -> ASSIGNMENT;
      };
    }
    if (node instanceof CExpr.Ternary) {
      return TERNARY;
    }
    return node instanceof CExpr.Prefix ? PREFIX : POSTFIX;
  }
}
