package dev.kilncl.processor.heap;

import static dev.kilncl.processor.ir.Operator.MULTIPLY;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.HostType;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.UnionType;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Leaves only primitives, records and arrays. An enum, an object in a slot and a host's object are
 * numbers. A union is a record of its tag, one such number, and its other alternatives that have
 * bits.
 */
final class EraseTypes extends Rewriter {
  private final Tags tags;
  private final Map<Type, Type> erased = new HashMap<>();
  private Locals locals = new Locals();

  EraseTypes(Tags tags) {
    this.tags = tags;
  }

  boolean meetsUnions(Function function) {
    return Nodes.any(
        function.body(), node -> node instanceof Expr e && e.type() instanceof UnionType);
  }

  Type erase(Type type) {
    if (type instanceof Primitive) {
      return type;
    }
    Type known = erased.get(type);
    if (known == null) {
      known = eraseOnce(type);
      erased.put(type, known);
    }
    return known;
  }

  private Type eraseOnce(Type type) {
    if (type instanceof ArrayType array) {
      return new ArrayType(erase(array.element()), array.origins());
    } else if (type instanceof RecordType record) {
      return record.with(record.types().stream().map(this::erase).toList());
    }
    List<RecordType.Component> parts =
        new ArrayList<>(List.of(new RecordType.Component("tag", Primitive.INT)));
    for (Type alternative : type instanceof UnionType ? type.alternatives() : List.<Type>of()) {
      if (place(type, alternative) == parts.size()) {
        parts.add(
            new RecordType.Component(
                isNumber(alternative) ? "number" : "value" + parts.size(), erase(alternative)));
      }
    }
    return parts.size() == 1 ? Primitive.INT : new RecordType("Union", List.copyOf(parts));
  }

  private static boolean isNumber(Type type) {
    return type instanceof EnumType || type instanceof ObjectType || type instanceof HostType;
  }

  private static boolean hasBits(Type type) {
    return type instanceof RecordType record
        ? record.types().stream().anyMatch(EraseTypes::hasBits)
        : !(type instanceof Literal);
  }

  /** Which component of a union holds the alternative of some kind, or 0 if that has no bits. */
  private static int place(Type union, Type wanted) {
    int places = 0;
    int number = 0;
    for (Type alternative : union.alternatives()) {
      number = isNumber(alternative) && number == 0 ? ++places : number;
      int own = isNumber(alternative) ? number : hasBits(alternative) ? ++places : 0;
      if (alternative.kind().equals(wanted.kind())) {
        return own;
      }
    }
    return 0;
  }

  @Override
  public Function rewrite(Function function) {
    locals = new Locals(function);
    return new Function(
        function.id(),
        function.position(),
        function.parameters().stream().map(this::variable).toList(),
        erase(function.result()),
        statements(function.body()));
  }

  @Override
  protected Variable variable(Variable variable) {
    return variable.type() instanceof Primitive
        ? variable
        : new Variable(variable.number(), variable.name(), erase(variable.type()));
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.View e) {
      return convert(expression(e.operand()), e.operand().type(), e.type(), e.position());
    } else if (node instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.Plain op) {
      return operation(op, e);
    } else if (node instanceof Expr.Undefined) {
      return Exprs.zero(erase(node.type()));
    } else if (node instanceof Expr.NewArray e) {
      ArrayType type = (ArrayType) erase(e.type());
      boolean isLeft = e.elements().size() == 1 && e.elements().get(0) instanceof Expr.Undefined;
      return new Expr.NewArray(
          type,
          isLeft ? List.of(new Expr.Undefined(type.element())) : expressions(e.elements()),
          e.position());
    }
    Expr copy = super.expression(node);
    if (copy instanceof Expr.Conditional e && node.type() instanceof UnionType) {
      return overlay((Expr.Conditional) node, e);
    } else if (copy instanceof Expr.Call e) {
      return new Expr.Call(e.function(), erase(e.type()), e.arguments(), e.position());
    } else if (copy instanceof Expr.Field e) {
      return new Expr.Field(erase(e.type()), e.record(), e.index());
    } else if (copy instanceof Expr.Construct e) {
      return new Expr.Construct((RecordType) erase(e.type()), e.components());
    }
    return copy;
  }

  /** Where both sides of a choice are at hand, the result holds each side's own alternatives. */
  private static Expr overlay(Expr.Conditional typed, Expr.Conditional choice) {
    if (!(choice.whenTrue() instanceof Expr.Construct first)
        || !(choice.whenFalse() instanceof Expr.Construct second)
        || !Exprs.isWhollyPure(choice)
        || Nodes.any(
            choice, node -> node instanceof Expr.Operation e && !e.operator().isComparison())) {
      return choice;
    }
    List<Expr> parts = new ArrayList<>();
    for (int i = 0; i < first.components().size(); i++) {
      Expr a = first.components().get(i);
      Expr b = second.components().get(i);
      parts.add(
          !fills(typed.whenTrue(), i)
              ? b
              : !fills(typed.whenFalse(), i) ? a : Exprs.conditional(choice.condition(), a, b));
    }
    return new Expr.Construct(first.type(), List.copyOf(parts));
  }

  /** Whether a component of a union can matter. */
  private static boolean fills(Expr union, int component) {
    if (union instanceof Expr.Conditional e) {
      return fills(e.whenTrue(), component) || fills(e.whenFalse(), component);
    }
    return component == 0
        || !(union instanceof Expr.View e)
        || e.operand().type().alternatives().stream()
            .anyMatch(own -> place(e.type(), own) == component);
  }

  private Expr operation(ObjectOp.Plain op, Expr.OnObjects node) {
    return switch (op) {
      case LITERAL -> Constant.of(0);
      case TAG -> part(expression(node.operand(0)), 0);
      case OR_NULL -> {
        Type type = node.operand(1).type();
        Expr tag = Exprs.apply(MULTIPLY, expression(node.operand(0)), Constant.of(tags.of(type)));
        yield new Expr.Construct(
            (RecordType) erase(node.type()), List.of(tag, expression(node.operand(1))));
      }
      default -> throw Nodes.unexpected(op);
    };
  }

  /** A union without bits is its tag. */
  private static Expr part(Expr value, int index) {
    if (!(value.type() instanceof RecordType record)) {
      return value;
    }
    return value instanceof Expr.Construct made && Exprs.isWhollyPure(made)
        ? made.components().get(index)
        : new Expr.Field(record.components().get(index).type(), value, index);
  }

  /** Takes an erased value, and types as they were. */
  private Expr convert(Expr value, Type from, Type to, Position at) {
    if (from.equals(to) || from instanceof Primitive || to instanceof Primitive) {
      return from == OpenType.UNKNOWN ? instead(value, to) : value;
    } else if (from == OpenType.UNKNOWN) {
      return instead(value, to);
    } else if (!(from instanceof UnionType || to instanceof UnionType)
        && isPlain(from)
        && isPlain(to)) {
      return Exprs.view(value, erase(to), at);
    }
    List<Stmt> first = new ArrayList<>();
    boolean isUsedOnce =
        from instanceof UnionType != to instanceof UnionType
            && hasBits(from instanceof UnionType ? to : from);
    Expr held =
        isUsedOnce || (Exprs.isWhollyPure(value) && isCheap(value))
            ? value
            : locals.hold("value", value, first);
    Expr result;
    if (to instanceof UnionType) {
      result = union(held, from, to, at);
    } else if (from instanceof UnionType) {
      result = alternative(held, from, to, at);
    } else {
      List<Expr> parts = new ArrayList<>();
      for (Type type : ((RecordType) to).types()) {
        parts.add(
            convert(
                part(held, parts.size()), ((RecordType) from).types().get(parts.size()), type, at));
      }
      result = new Expr.Construct((RecordType) erase(to), List.copyOf(parts));
    }
    return Exprs.after(first, result);
  }

  private static boolean isCheap(Expr value) {
    return Exprs.isLeaf(value)
        || value instanceof Expr.Construct
        || (value instanceof Expr.Field e && isCheap(e.record()));
  }

  private static boolean isPlain(Type type) {
    return type instanceof ArrayType
        || type.parts().noneMatch(part -> part instanceof UnionType || part instanceof OpenType);
  }

  /** Stands for a value that is never there. */
  private Expr instead(Expr value, Type type) {
    Expr zero = Exprs.zero(erase(type));
    return Exprs.isWhollyPure(value)
        ? zero
        : new Expr.Sequence(List.of(new Stmt.Evaluate(value)), zero);
  }

  /** What a value has for an alternative, if it is that. */
  private Expr alternative(Expr value, Type from, Type wanted, Position at) {
    for (Type own : from.alternatives()) {
      if (own.kind().equals(wanted.kind()) && hasBits(own)) {
        return convert(
            from instanceof UnionType ? part(value, place(from, own)) : value, own, wanted, at);
      } else if (own.kind().equals(wanted.kind())) {
        return convert(Exprs.zero(erase(own)), own, wanted, at);
      }
    }
    return Exprs.zero(erase(wanted));
  }

  private Expr union(Expr value, Type from, Type to, Position at) {
    Expr tag = from instanceof UnionType ? part(value, 0) : Constant.of(tags.of(from));
    if (!(erase(to) instanceof RecordType record)) {
      return tag;
    }
    List<Expr> parts = new ArrayList<>(record.types().stream().map(Exprs::zero).toList());
    parts.set(0, tag);
    for (Type wanted : to.alternatives()) {
      if (place(to, wanted) > 0
          && from.alternatives().stream().anyMatch(own -> own.kind().equals(wanted.kind()))) {
        parts.set(place(to, wanted), alternative(value, from, wanted, at));
      }
    }
    return new Expr.Construct(record, List.copyOf(parts));
  }
}
