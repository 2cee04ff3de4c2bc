package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Constants;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.read.Calls;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Types one copy of a function: widens each variable's type by all that is assigned to it, until
 * nothing changes. Where a value goes to a place of a wider type, it gets a {@code View}.
 */
final class InferTypes extends Rewriter {
  private final Specialise copies;
  private final Function function;
  private final Map<Integer, Type> types = new HashMap<>();
  private final Constants constants;
  private ResolveTeams teams;
  private Type result;
  private Position line;
  private boolean changed;

  InferTypes(Specialise copies, Function function, List<Type> arguments) {
    this.copies = copies;
    this.function = function;
    this.constants = new Constants(function);
    this.teams = newRound();
    this.result = function.result();
    this.line = function.position();
    for (int i = 0; i < arguments.size(); i++) {
      Variable parameter = function.parameters().get(i);
      // A lambda's class casts its arguments.
      checkCast(parameter.type(), arguments.get(i), line);
      types.put(parameter.number(), arguments.get(i));
    }
  }

  /** Each round numbers its new variables afresh. */
  private ResolveTeams newRound() {
    return new ResolveTeams(copies.link().spec(), constants, new Locals(function));
  }

  Function solve() {
    List<Stmt> body;
    int rounds = 0;
    do {
      if (++rounds > Link.MAX_CALL_DEPTH) {
        throw new Refusal(
            Code.DYNAMIC, "The types in this method never settle", function.position());
      }
      changed = false;
      teams = newRound();
      body = statements(function.body());
    } while (changed);
    List<Variable> parameters = function.parameters().stream().map(this::variable).toList();
    return new Function(function.id(), function.position(), parameters, result, body);
  }

  @Override
  protected Variable variable(Variable variable) {
    Type type = types.get(variable.number());
    return new Variable(variable.number(), variable.name(), type == null ? variable.type() : type);
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.Call e) {
      return call(e.function(), expressions(e.arguments()), e.position());
    } else if (node instanceof Expr.Dispatch e) {
      List<Expr> arguments = expressions(e.arguments());
      return call(copies.link().select(e, arguments.get(0).type()), arguments, e.position());
    } else if (node instanceof Expr.View e) {
      Expr operand = known(expression(e.operand()), e.position());
      if (e.type() == Primitive.INT || operand.type() == Primitive.INT) {
        return new Expr.View(e.type(), operand, e.position());
      }
      checkCast(e.type(), operand.type(), e.position());
      return operand;
    } else if (node instanceof Expr.Cast e) {
      Expr operand = known(expression(e.operand()), e.position());
      if (!copies.link().succeeds(e, operand.type())) {
        throw new Refusal(Code.DYNAMIC, "This cast fails", e.position());
      }
      return operand;
    } else if (node instanceof Expr.Operation e && !(e.left().type() instanceof Primitive)) {
      return compare(e.operator(), expression(e.left()), expression(e.right()));
    } else if (node instanceof Expr.Field e) {
      return field(expression(e.record()), e.index());
    } else if (node instanceof Expr.Construct e) {
      return construct(e.type(), expressions(e.components()));
    } else if (node instanceof Expr.Allocate) {
      return teams.array((Expr.Allocate) super.expression(node));
    } else if (node instanceof Expr.Intrinsic) {
      return teams.intrinsic((Expr.Intrinsic) super.expression(node));
    } else if (node instanceof Expr.NewArray e) {
      List<Expr> elements = expressions(e.elements());
      Type element = e.type().innermost();
      for (Expr value : elements) {
        element = join(element, storable(value).type(), e.position());
      }
      List<Origin> levels = e.type().allOrigins().toList();
      ArrayType type =
          ArrayType.of(element, e.type().depth(), level -> levels.get(levels.size() - 1 - level));
      return new Expr.NewArray(type, elements, e.position());
    } else if (node instanceof Expr.Conditional e) {
      Expr condition = expression(e.condition());
      Expr whenTrue = expression(e.whenTrue());
      Expr whenFalse = expression(e.whenFalse());
      Type type = join(whenTrue.type(), whenFalse.type(), line);
      return Exprs.conditional(condition, view(whenTrue, type), view(whenFalse, type));
    }
    return super.expression(node);
  }

  /** Only constants of one enum have an identity. */
  private Expr compare(Operator operator, Expr left, Expr right) {
    if (!(left.type() instanceof EnumType) || !left.type().equals(right.type())) {
      throw Calls.noIdentity(line);
    }
    return Exprs.apply(
        operator,
        new Expr.View(Primitive.INT, left, line),
        new Expr.View(Primitive.INT, right, line));
  }

  private static Expr known(Expr value, Position position) {
    if (value.type() instanceof OpenType) {
      throw new Refusal(Code.DYNAMIC, "Cannot tell this value's type", position);
    }
    return value;
  }

  private static void checkCast(Type to, Type from, Position position) {
    if (!(to instanceof Primitive) && hasConflict(to.join(from))) {
      throw new Refusal(Code.DYNAMIC, "This cast fails", position);
    }
  }

  private static boolean hasConflict(Type type) {
    return !(type instanceof Primitive) && type.parts().anyMatch(part -> part == OpenType.CONFLICT);
  }

  private Expr field(Expr record, int index) {
    if (!(record.type() instanceof RecordType type)) {
      throw new Refusal(Code.DYNAMIC, "Cannot tell this value's type", line);
    }
    return new Expr.Field(type.types().get(index), record, index);
  }

  private static Expr construct(RecordType type, List<Expr> components) {
    return new Expr.Construct(type.with(components.stream().map(Expr::type).toList()), components);
  }

  /** Accessors, plain constructors and tables are put in place, which reads better in C. */
  private Expr call(String id, List<Expr> given, Position position) {
    Map<Integer, Expr> fixed = copies.fixed(id, given, constants);
    List<Expr> arguments =
        IntStream.range(0, given.size())
            .filter(p -> !fixed.containsKey(p))
            .mapToObj(given::get)
            .toList();
    Function callee =
        copies.instance(id, arguments.stream().map(Expr::type).toList(), fixed, position);
    List<Stmt> body = callee.body().stream().filter(s -> !(s instanceof Stmt.Line)).toList();
    List<Expr> parameters = callee.parameters().stream().<Expr>map(Expr.Read::new).toList();
    if (body.size() == 1 && body.get(0) instanceof Stmt.Return only) {
      Expr value = only.value();
      if (value instanceof Expr.Field e && parameters.equals(List.of(e.record()))) {
        return field(arguments.get(0), e.index());
      } else if (value instanceof Expr.Construct e && parameters.equals(e.components())) {
        return construct(e.type(), arguments);
      } else if (arguments.isEmpty()
          && value != null
          && (Exprs.isConstant(value) || value instanceof Expr.Table)) {
        return value;
      }
    }
    List<Expr> passed =
        IntStream.range(0, arguments.size())
            .mapToObj(i -> view(arguments.get(i), parameters.get(i).type()))
            .toList();
    return new Expr.Call(callee.id(), callee.result(), passed, position);
  }

  @Override
  public Stmt statement(Stmt node) {
    if (node instanceof Stmt.Line s) {
      line = s.position();
    }
    Stmt statement = super.statement(node);
    if (statement instanceof Stmt.Declare s && s.value() != null) {
      constants.note(s);
      return new Stmt.Declare(
          widen(s.variable(), s.value()), view(s.value(), variable(s.variable()).type()));
    } else if (statement instanceof Stmt.Assign s) {
      return new Stmt.Assign(
          widen(s.variable(), s.value()), view(s.value(), variable(s.variable()).type()));
    } else if (statement instanceof Stmt.Store s) {
      join(((ArrayType) s.array().type()).element(), storable(s.value()).type(), line);
    } else if (statement instanceof Stmt.Return s && s.value() != null) {
      Type wider = join(result, s.value().type(), line);
      changed |= !wider.equals(result);
      result = wider;
      return new Stmt.Return(view(s.value(), result));
    }
    return statement;
  }

  private Variable widen(Variable variable, Expr value) {
    Type wider = join(variable.type(), value.type(), line);
    changed |= !wider.equals(variable.type());
    types.put(variable.number(), wider);
    return variable(variable);
  }

  private Expr view(Expr value, Type type) {
    return value.type().equals(type) ? value : new Expr.View(type, value, line);
  }

  private Expr storable(Expr value) {
    if (value.type().parts().anyMatch(ArrayType.class::isInstance)) {
      String what =
          value.type() instanceof ArrayType ? "An array" : "A record or lambda that holds an array";
      throw new Refusal(Code.ARRAY_ESCAPE, what + " cannot be stored in another array", line);
    }
    return value;
  }

  private static Type join(Type a, Type b, Position position) {
    Type joined = a.join(b);
    if (hasConflict(joined)) {
      throw new Refusal(
          Code.DYNAMIC, "This value can be two different lambdas, records or enums", position);
    }
    return joined;
  }
}
