package dev.kilncl.fuzz.generate;

import java.util.List;
import java.util.Locale;

/** Puts pieces of Java source together. */
final class Text {
  private Text() {}

  static String binary(String left, String operator, String right) {
    return "(" + left + " " + operator + " " + right + ")";
  }

  static String unary(String operator, String operand) {
    return "(" + operator + operand + ")";
  }

  static String cast(Type type, String operand) {
    return "((" + type.source() + ") " + operand + ")";
  }

  static String ternary(String condition, String whenTrue, String whenFalse) {
    return "(" + condition + " ? " + whenTrue + " : " + whenFalse + ")";
  }

  static String number(long value) {
    return value < 0 ? "(" + value + ")" : Long.toString(value);
  }

  static String element(String array, String index) {
    return array + "[" + bare(index) + "]";
  }

  static String call(String method, String... arguments) {
    return call(method, List.of(arguments));
  }

  static String call(String method, List<String> arguments) {
    return method + "(" + list(arguments) + ")";
  }

  static String list(List<String> expressions) {
    return String.join(", ", expressions.stream().map(Text::bare).toList());
  }

  static String parameters(List<Variable> variables) {
    return "(" + String.join(", ", variables.stream().map(Variable::declaration).toList()) + ")";
  }

  static String statement(String expression) {
    return bare(expression) + ";\n";
  }

  static String assign(String target, String value) {
    return target + " = " + statement(value);
  }

  static String block(String header, String body) {
    return header + " {\n" + body + "}\n";
  }

  static String when(String condition, String body) {
    return block("if (" + bare(condition) + ")", body);
  }

  static String when(String condition, String body, String otherwise) {
    return block("if (" + bare(condition) + ")", body + "} else {\n" + otherwise);
  }

  /**
   * Joins the lines of statements inside an expression. Which line of an expression a stack frame
   * names is javac's choice, not the language's.
   */
  static String oneLine(String statements) {
    return statements.strip().replace('\n', ' ');
  }

  /** Takes off parentheses that enclose the whole expression. */
  static String bare(String expression) {
    int depth = 0;
    for (int i = 0; i < expression.length() - 1; i++) {
      char c = expression.charAt(i);
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (depth == 0) {
        return expression;
      }
    }
    return depth == 0 ? expression : expression.substring(1, expression.length() - 1);
  }

  /** Indents a class's members, and escapes them so that they print in any charset. */
  static String layOut(String members) {
    StringBuilder text = new StringBuilder();
    int depth = 1;
    for (String line : members.lines().toList()) {
      depth -= line.startsWith("}") ? 1 : 0;
      text.append("  ".repeat(depth));
      for (int c : line.chars().toArray()) {
        text.append(c < 128 ? Character.toString(c) : String.format(Locale.ROOT, "\\u%04x", c));
      }
      text.append('\n');
      depth += line.endsWith("{") ? 1 : 0;
    }
    return text.toString();
  }
}
