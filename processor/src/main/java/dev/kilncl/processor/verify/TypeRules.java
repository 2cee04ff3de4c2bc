package dev.kilncl.processor.verify;

import static dev.kilncl.processor.verify.Violation.require;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.IrPrinter;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Checks that the types in one function fit each other. */
final class TypeRules {
  private final Function function;
  private final boolean isResolved;
  private final Map<String, Function> callees;

  /** Takes the functions, by id, that come before this one in its program. */
  TypeRules(Function function, Form form, Map<String, Function> callees) {
    this.function = function;
    this.isResolved = form.isAtLeast(Form.RESOLVED);
    this.callees = callees;
  }

  void check() {
    // Operands come first, since asking for a node's type relies on theirs.
    List<Node> nodes = Nodes.find(Node.class, function.body());
    for (int i = nodes.size() - 1; i >= 0; i--) {
      if (nodes.get(i) instanceof Expr expression) {
        expression(expression);
      } else {
        statement((Stmt) nodes.get(i));
      }
    }
  }

  private void expect(Type wanted, Expr value, Node node) {
    expect(wanted, value.type(), node);
  }

  private void expect(Type wanted, Type found, Node node) {
    boolean isKnown = isResolved || (wanted instanceof Primitive && found instanceof Primitive);
    if (isKnown && !wanted.equals(found)) {
      throw new Violation(
          "expected " + IrPrinter.print(wanted) + " but found " + IrPrinter.print(found), node);
    }
  }

  private void expect(List<Type> wanted, List<Expr> values, Node node) {
    if (wanted.size() != values.size()) {
      throw new Violation(
          "expected " + wanted.size() + " operands but found " + values.size(), node);
    }
    for (int i = 0; i < values.size(); i++) {
      expect(wanted.get(i), values.get(i), node);
    }
  }

  private static ArrayType array(Expr value, Node node) {
    require(value.type() instanceof ArrayType, "expected an array", node);
    return (ArrayType) value.type();
  }

  private static Primitive primitive(Expr value, Node node) {
    require(
        value.type() instanceof Primitive type && type != Primitive.VOID,
        "expected a primitive",
        node);
    return value.primitive();
  }

  /** Returns the type of the element. */
  private Type access(Expr array, Expr index, Node node) {
    ArrayType type = array(array, node);
    if (!type.isMemory() || index.type() != Primitive.UINT) {
      expect(Primitive.INT, index, node);
    }
    return type.element();
  }

  private void statement(Stmt node) {
    if (node instanceof Stmt.Declare s && s.value() != null) {
      expect(s.variable().type(), s.value(), s);
    } else if (node instanceof Stmt.Assign s) {
      expect(s.variable().type(), s.value(), s);
    } else if (node instanceof Stmt.Store s) {
      expect(access(s.array(), s.index(), s), s.value(), s);
    } else if (node instanceof Stmt.If s) {
      expect(Primitive.BOOLEAN, s.condition(), s);
    } else if (node instanceof Stmt.Loop s) {
      expect(Primitive.BOOLEAN, s.test(), s);
    } else if (node instanceof Stmt.Switch s) {
      expect(Primitive.INT, s.selector(), s);
    } else if (node instanceof Stmt.Return s) {
      expect(function.result(), s.value() == null ? Primitive.VOID : s.value().type(), s);
    } else if (node instanceof Stmt.Fault s) {
      s.details().forEach(detail -> expect(Primitive.INT, detail, s));
    } else if (node instanceof Stmt.Print s) {
      s.arguments().forEach(argument -> primitive(argument, s));
    }
  }

  private void expression(Expr node) {
    if (node instanceof Expr.Operation e) {
      operation(e);
    } else if (node instanceof Expr.Convert e) {
      primitive(e.operand(), e);
    } else if (node instanceof Expr.NonZero e) {
      require(primitive(e.divisor(), e).isDiscrete(), "expected an integer", e);
    } else if (node instanceof Expr.Conditional e) {
      expect(
          List.of(Primitive.BOOLEAN, e.type(), e.type()),
          List.of(e.condition(), e.whenTrue(), e.whenFalse()),
          e);
    } else if (node instanceof Expr.Load e) {
      access(e.array(), e.index(), e);
    } else if (node instanceof Expr.Within e) {
      access(e.array(), e.index(), e);
    } else if (node instanceof Expr.Length e) {
      require(!array(e.array(), e).isMemory(), "memory has no length", e);
    } else if (node instanceof Expr.Construct e) {
      expect(e.type().types(), e.components(), e);
    } else if (node instanceof Expr.NewArray e) {
      e.elements().forEach(element -> expect(e.type().innermost(), element, e));
    } else if (node instanceof Expr.Intrinsic e) {
      intrinsic(e);
    } else if (isResolved && node instanceof Expr.Field e) {
      field(e);
    } else if (isResolved && node instanceof Expr.Call e) {
      call(e);
    }
  }

  private void operation(Expr.Operation node) {
    require(!node.operands().isEmpty(), "expected an operand", node);
    node.operands().forEach(operand -> primitive(operand, node));
    Primitive type = node.type();
    Primitive first = node.left().primitive();
    switch (node.operator()) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, AND, OR, XOR, MIN, MAX ->
          signature(node, type.promoted(), type, type);
      case NEGATE, NOT, ABS, OPAQUE, UNFOLDED -> signature(node, type.promoted(), type);
      case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
          signature(node, type.promoted(), type, Primitive.INT);
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
          signature(node, Primitive.BOOLEAN, first, first);
      case IS_OUTSIDE -> signature(node, Primitive.BOOLEAN, Primitive.INT, Primitive.INT);
      default -> {
        // A library function has the signature of its Java method, which the front end copies.
      }
    }
  }

  private void signature(Expr.Operation node, Type result, Type... operands) {
    expect(List.of(operands), node.operands(), node);
    expect(result, node, node);
  }

  private void intrinsic(Expr.Intrinsic node) {
    List<Expr> operands = node.operands();
    if (node.builtin().readsArray() || node.builtin().writesArray()) {
      require(operands.size() >= 2, "expected an array and an index", node);
      Type element = access(operands.get(0), operands.get(1), node);
      if (node.builtin().kind() == Builtin.Kind.ATOMIC) {
        operands.subList(2, operands.size()).forEach(value -> expect(element, value, node));
      }
    } else if (isResolved && node.builtin().kind() == Builtin.Kind.TEAM) {
      require(
          !operands.isEmpty() && operands.get(0) instanceof Expr.Constant,
          "expected a constant for the team",
          node);
    }
  }

  private void field(Expr.Field node) {
    if (!(node.record().type() instanceof RecordType record)
        || node.index() < 0
        || node.index() >= record.components().size()) {
      throw new Violation("there is no such component", node);
    }
    expect(record.components().get(node.index()).type(), node, node);
  }

  private void call(Expr.Call node) {
    Function callee = callees.get(node.function());
    if (callee == null) {
      throw new Violation("the callee does not come before its caller", node);
    }
    List<Type> parameters = new ArrayList<>();
    callee.parameters().forEach(parameter -> parameters.add(parameter.type()));
    expect(parameters, node.arguments(), node);
    expect(callee.result(), node, node);
  }
}
