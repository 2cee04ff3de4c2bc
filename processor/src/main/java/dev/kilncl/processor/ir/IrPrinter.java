package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Position;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes IR of any form as text for people, as {@code docs/debugging.md} describes. It takes broken
 * IR too, since that is when the text is wanted most.
 */
public final class IrPrinter {
  private final StringBuilder out = new StringBuilder();
  private int indent;

  private IrPrinter() {}

  public static String print(Program program) {
    StringJoiner functions = new StringJoiner("\n");
    for (Function function : program.functions().values()) {
      functions.add(print(function));
    }
    return functions.toString();
  }

  public static String print(Function function) {
    IrPrinter printer = new IrPrinter();
    StringJoiner parameters = new StringJoiner(", ", "(", ") ");
    for (Variable parameter : function.parameters()) {
      parameters.add(declaration(parameter));
    }
    printer.write(print(function.result()), " ", function.id(), " ", parameters.toString());
    printer.block(function.body());
    return printer.out.toString();
  }

  public static String print(Node node) {
    IrPrinter printer = new IrPrinter();
    if (node instanceof Expr expression) {
      printer.expression(expression);
    } else {
      printer.statement((Stmt) node);
    }
    return printer.out.toString();
  }

  public static String print(Type type) {
    if (type instanceof ArrayType array) {
      StringBuilder text = new StringBuilder(print(array.innermost()));
      for (Type level = array; level instanceof ArrayType row; level = row.element()) {
        StringJoiner origins = new StringJoiner(" | ", "[", "]");
        row.origins().forEach(origin -> origins.add(origin(origin)));
        text.append(origins);
      }
      return text.toString();
    } else if (type instanceof RecordType record) {
      // The origins of the arrays that it holds are all that tells two copies of a record apart.
      StringJoiner arrays = new StringJoiner(", ", "<", ">").setEmptyValue("");
      for (Type component : record.types()) {
        if (component.allOrigins().findAny().isPresent()) {
          arrays.add(print(component));
        }
      }
      return record.name() + arrays;
    }
    return type instanceof EnumType e
        ? "enum " + e.name()
        : type instanceof OpenType ? word(type) : type.kind();
  }

  private static String origin(Origin origin) {
    if (origin instanceof Origin.Argument argument) {
      return (argument.isTracked() ? "tracked " : "")
          + (argument.level() > 0 ? "row of " : "")
          + "argument "
          + argument.parameter();
    } else if (origin instanceof Origin.Fixed fixed) {
      return (fixed.isTable() ? "table " : "private ") + fixed.length();
    }
    return origin instanceof Origin.Shared shared
        ? "shared " + shared.length()
        : word(origin) + " memory";
  }

  private static String word(Object constant) {
    return constant.toString().toLowerCase(Locale.ROOT);
  }

  private static String name(Variable variable) {
    return variable.name() + "#" + variable.number();
  }

  private static String name(Label label) {
    return label.name() + "#" + label.number();
  }

  private static String declaration(Variable variable) {
    return print(variable.type()) + " " + name(variable);
  }

  private static String quote(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }

  /** Writes texts and expressions. */
  private void write(Object... parts) {
    for (Object part : parts) {
      if (part instanceof Expr expression) {
        expression(expression);
      } else {
        out.append(part);
      }
    }
  }

  private void list(String open, List<? extends Expr> items, String close) {
    write(open);
    for (int i = 0; i < items.size(); i++) {
      write(i == 0 ? "" : ", ", items.get(i));
    }
    write(close);
  }

  private void call(String name, List<? extends Expr> arguments) {
    list(name + "(", arguments, ")");
  }

  private void newLine() {
    out.append('\n').append("  ".repeat(indent));
  }

  private void indented(List<Stmt> statements) {
    indent++;
    for (Stmt statement : statements) {
      newLine();
      statement(statement);
    }
    indent--;
  }

  private void block(List<Stmt> statements) {
    write("{");
    indented(statements);
    newLine();
    write("}");
  }

  private void statement(Stmt node) {
    if (node instanceof Stmt.Line s) {
      write("// ", s.position().file(), ":", s.position().line());
    } else if (node instanceof Stmt.Declare s) {
      write(declaration(s.variable()));
      optional(" = ", s.value());
    } else if (node instanceof Stmt.Assign s) {
      write(name(s.variable()), " = ", s.value());
    } else if (node instanceof Stmt.Store s) {
      element(s.array(), s.index(), s.check());
      write(" = ", s.value());
    } else if (node instanceof Stmt.Evaluate s) {
      write(s.value());
    } else if (node instanceof Stmt.Break s) {
      write("break ", name(s.label()));
    } else if (node instanceof Stmt.Continue s) {
      write("continue ", name(s.label()));
    } else if (node instanceof Stmt.Return s) {
      write("return");
      optional(" ", s.value());
    } else if (node instanceof Stmt.Fault s) {
      call("fault " + site(s.site()), s.details());
    } else if (node instanceof Stmt.Print s) {
      call("print " + quote(s.format()) + " ", s.arguments());
    } else if (node instanceof Stmt.LoopHint hint) {
      write(word(hint.kind()));
    } else if (node instanceof Stmt.NoInline) {
      write("noinline");
    } else if (node instanceof Stmt.Pause s) {
      call("pause " + s.number() + " save", s.saved().stream().map(Expr.Read::new).toList());
      call(" recompute", s.recomputed().stream().map(Expr.Read::new).toList());
    } else {
      compound(node);
    }
  }

  private void optional(String prefix, @Nullable Expr value) {
    if (value != null) {
      write(prefix, value);
    }
  }

  private static String site(Site site) {
    if (site instanceof Site.Thrown thrown) {
      return thrown.exception()
          + (thrown.message() == null ? "" : " " + quote(thrown.message()) + " ");
    }
    if (site instanceof Site.Made made) {
      return String.join(" ", made.recipe()) + " ";
    }
    return site instanceof Site.BadIndex ? "bad_index" : "zero_divisor";
  }

  private void compound(Stmt node) {
    if (node instanceof Stmt.If s) {
      write("if (", s.condition(), ") ");
      block(s.whenTrue());
      if (!s.whenFalse().isEmpty()) {
        write(" else ");
        block(s.whenFalse());
      }
    } else if (node instanceof Stmt.Loop s) {
      write(name(s.label()), s.testsFirst() ? ": while (" : ": do while (", s.test(), ") ");
      block(s.body());
      if (!s.update().isEmpty()) {
        write(" update ");
        block(s.update());
      }
    } else if (node instanceof Stmt.Block s) {
      write(name(s.label()), ": ");
      block(s.body());
    } else if (node instanceof Stmt.Catch s) {
      write(name(s.label()), ": catch ");
      block(s.body());
    } else if (node instanceof Stmt.Switch s) {
      write(name(s.label()), ": switch (", s.selector(), ") {");
      for (Stmt.Case choice : s.cases()) {
        StringJoiner keys = new StringJoiner(", ", "case ", ":");
        choice.keys().forEach(key -> keys.add(key.toString()));
        newLine();
        write(choice.isDefault() ? keys.add("default") : keys);
        indented(choice.body());
      }
      newLine();
      write("}");
    } else {
      throw Nodes.unexpected(node);
    }
  }

  private void element(Expr array, Expr index, @Nullable Position check) {
    operand(array);
    write(check == null ? "[" : "[checked ", index, "]");
  }

  /** Parentheses stand around every compound operand, so there is no precedence to know. */
  private void operand(Expr node) {
    if (node instanceof Expr.Conditional
        || node instanceof Expr.Convert
        || (node instanceof Expr.Operation e && isInfix(e))) {
      write("(", node, ")");
    } else {
      expression(node);
    }
  }

  private static boolean isInfix(Expr.Operation node) {
    return node.operands().size() == 2 && !symbol(node.operator()).isEmpty();
  }

  private static String symbol(Operator operator) {
    return switch (operator) {
      case ADD -> "+";
      case SUBTRACT -> "-";
      case MULTIPLY -> "*";
      case DIVIDE -> "/";
      case REMAINDER -> "%";
      case AND -> "&";
      case OR -> "|";
      case XOR -> "^";
      case SHIFT_LEFT -> "<<";
      case SHIFT_RIGHT -> ">>";
      case SHIFT_RIGHT_UNSIGNED -> ">>>";
      case EQUAL -> "==";
      case NOT_EQUAL -> "!=";
      case LESS -> "<";
      case LESS_OR_EQUAL -> "<=";
      case GREATER -> ">";
      case GREATER_OR_EQUAL -> ">=";
      default -> "";
    };
  }

  private void expression(Expr node) {
    if (node instanceof Expr.Constant e) {
      write(literal(e));
    } else if (node instanceof Expr.Read e) {
      write(name(e.variable()));
    } else if (node instanceof Expr.Convert e) {
      write("(", e.type(), ") ");
      operand(e.operand());
    } else if (node instanceof Expr.Operation e) {
      operation(e);
    } else if (node instanceof Expr.Conditional e) {
      operand(e.condition());
      write(" ? ");
      operand(e.whenTrue());
      write(" : ");
      operand(e.whenFalse());
    } else if (node instanceof Expr.Load e) {
      element(e.array(), e.index(), e.check());
    } else if (node instanceof Expr.Length e) {
      operand(e.array());
      write(".length");
    } else if (node instanceof Expr.Field e) {
      operand(e.record());
      write(".", component(e));
    } else if (node instanceof Expr.Sequence e) {
      write("sequence ");
      block(e.statements());
      call(" then ", List.of(e.value()));
    } else {
      applied(node);
    }
  }

  private void operation(Expr.Operation node) {
    String mark = node.fits() ? "nsw" : "";
    if (isInfix(node)) {
      operand(node.left());
      write(" ", symbol(node.operator()), mark, " ");
      operand(node.right());
    } else {
      call(word(node.operator()) + (node.fits() ? " " : "") + mark, node.operands());
    }
  }

  private static String component(Expr.Field field) {
    return field.record().type() instanceof RecordType record
            && field.index() >= 0
            && field.index() < record.components().size()
        ? record.components().get(field.index()).name()
        : Integer.toString(field.index());
  }

  /** Writes the expressions that look like calls. */
  private void applied(Expr node) {
    if (node instanceof Expr.NonZero e) {
      call("non_zero", List.of(e.divisor()));
    } else if (node instanceof Expr.Within e) {
      call("within", List.of(e.array(), e.index(), Expr.Constant.of(e.span())));
    } else if (node instanceof Expr.Intrinsic e) {
      call("@" + word(e.builtin()), e.operands());
    } else if (node instanceof Expr.Call e) {
      call("call " + e.function() + " ", e.arguments());
    } else if (node instanceof Expr.OnObjects e) {
      call(describe(e), e.operands());
    } else if (node instanceof Expr.View e) {
      call("view<" + print(e.type()) + ">", List.of(e.operand()));
    } else if (node instanceof Expr.Undefined) {
      write("undefined");
    } else if (node instanceof Expr.Construct e) {
      call("new " + print(e.type()), e.components());
    } else if (node instanceof Expr.NewArray e) {
      list("new " + print(e.type()) + " {", e.elements(), "}");
    } else if (node instanceof Expr.Allocate e) {
      call("allocate shared " + print(e.type()), List.of(e.length()));
    } else if (node instanceof Expr.Table e) {
      // A table may have thousands of elements, and is written out wherever it is used.
      List<Origin> origins = e.type().origins();
      write(
          "table ",
          !origins.isEmpty() && origins.get(0) instanceof Origin.Fixed fixed ? fixed.id() : "?");
    } else if (node instanceof Expr.HostValue e) {
      write("host ", e.name(), "#", e.number());
    } else if (node instanceof Expr.BuildValue e) {
      write(e.name());
    } else if (node instanceof Expr.Asserting e) {
      write("asserting(", e.className(), ")");
    } else {
      throw Nodes.unexpected(node);
    }
  }

  private static String describe(Expr.OnObjects node) {
    if (node.op() instanceof ObjectOp.Dispatch call) {
      return "dispatch " + call.method() + " ";
    } else if (node.op() == ObjectOp.Plain.LITERAL || node.op() == ObjectOp.Plain.ALLOCATE) {
      return word(node.op()) + "<" + print(node.type()) + ">";
    }
    return node.op() instanceof ObjectOp.Plain ? word(node.op()) : node.op() + " ";
  }

  private static String literal(Expr.Constant constant) {
    return switch (constant.type()) {
      case VOID -> "nothing";
      case BOOLEAN -> Boolean.toString(constant.bits() != 0);
      case INT -> Long.toString(constant.bits());
      case UINT -> constant.bits() + "u";
      case LONG -> constant.bits() + "L";
      case FLOAT -> (float) constant.floatingValue() + "f";
      case DOUBLE -> Double.toString(constant.floatingValue());
      default -> constant.type() + "(" + constant.bits() + ")";
    };
  }
}
