package dev.kilncl.processor.dependence;

import dev.kilncl.processor.dependence.Symbol.Kind;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the symbols of one kernel. */
final class Symbols {
  private record Key(Kind kind, Type type, @Nullable Object detail, List<Symbol> operands) {
    // Written out, since the generated methods are slow until the JIT compiler has seen them.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that
          && kind == that.kind
          && operands.equals(that.operands)
          && Objects.equals(detail, that.detail)
          && type.equals(that.type);
    }

    @Override
    public int hashCode() {
      return 31 * Objects.hashCode(detail) + operands.hashCode();
    }
  }

  final Terms terms;

  /** How many loops are around the place that the trace has come to. */
  int depth;

  private final Map<Key, Symbol> made = new HashMap<>();

  Symbols(Terms terms) {
    this.terms = terms;
  }

  Symbol known(Type type, Term value) {
    return make(Kind.KNOWN, type, value, List.of());
  }

  Symbol constant(Type type, long value) {
    return known(type, terms.constant(value));
  }

  /** Takes the depth of the loop whose rounds it counts, or 0 for a work-item's coordinate. */
  Symbol coordinate(Type type, int number, long max, int depth) {
    Term term = terms.coordinate(number, max);
    return term.isConstant()
        ? known(type, term)
        : new Symbol(Kind.COORDINATE, type, term, List.of(), depth);
  }

  Symbol carried(Symbol first) {
    return new Symbol(Kind.CARRIED, first.type, null, List.of(first), depth);
  }

  /**
   * Takes the array's type if no work-item writes the array, and then gives equal loads one symbol.
   */
  Symbol element(Type type, @Nullable ArrayType constant, Symbol number) {
    return constant == null
        ? new Symbol(Kind.ELEMENT, type, null, List.of(number), depth)
        : make(Kind.ELEMENT, type, constant, List.of(number));
  }

  Symbol apply(Operator operator, Symbol a, Symbol b) {
    return apply(operator, operator.isComparison() ? Primitive.BOOLEAN : a.type, List.of(a, b));
  }

  Symbol apply(Operator operator, Type type, List<Symbol> operands) {
    Symbol a = operands.get(0);
    if (operator == Operator.NOT && a.is(Operator.NOT)) {
      return a.left();
    } else if (operator == Operator.ADD && a.is(0)) {
      return operands.get(1);
    } else if (operator == Operator.MULTIPLY && operands.get(1).is(1)) {
      return a;
    } else if (operator.isComparison() && operands.get(1).isConstant()) {
      return compare(operator, a, operands.get(1));
    }
    return make(Kind.OPERATION, type, operator, operands);
  }

  /** Sees through a flag, or a value that marks a case, such as -1 for no index. */
  private Symbol compare(Operator operator, Symbol a, Symbol constant) {
    if (a.isConstant()) {
      Expr first = new Expr.Constant(Primitive.LONG, a.term().min());
      Expr second = new Expr.Constant(Primitive.LONG, constant.term().min());
      return constant(
          Primitive.BOOLEAN, ((Expr.Constant) Exprs.apply(operator, first, second)).bits());
    } else if (a.kind == Kind.CHOICE
        && !a.isDeep()
        && (a.right().isConstant() || a.operands.get(2).isConstant())) {
      return choose(
          a.left(),
          compare(operator, a.right(), constant),
          compare(operator, a.operands.get(2), constant));
    }
    return make(Kind.OPERATION, Primitive.BOOLEAN, operator, List.of(a, constant));
  }

  Symbol not(Symbol condition) {
    return apply(Operator.NOT, Primitive.BOOLEAN, List.of(condition));
  }

  Symbol all(List<Symbol> conditions) {
    Symbol all = null;
    for (Symbol condition : conditions) {
      all = all == null ? condition : choose(all, condition, constant(Primitive.BOOLEAN, 0));
    }
    return all == null ? constant(Primitive.BOOLEAN, 1) : all;
  }

  Symbol either(Symbol first, Symbol second) {
    return choose(first, constant(Primitive.BOOLEAN, 1), second);
  }

  Symbol convert(Type type, Symbol operand) {
    return make(Kind.CONVERSION, type, null, List.of(operand));
  }

  Symbol choose(Symbol condition, Symbol whenTrue, Symbol whenFalse) {
    if (whenTrue == whenFalse || condition.isConstant()) {
      return condition.is(0) ? whenFalse : whenTrue;
    }
    return make(Kind.CHOICE, whenTrue.type, null, List.of(condition, whenTrue, whenFalse));
  }

  Symbol record(Type type, List<Symbol> components) {
    return make(Kind.RECORD, type, null, components);
  }

  Symbol component(Type type, Symbol record, int index) {
    return record.kind == Kind.RECORD
        ? record.operands.get(index)
        : function(type, index, List.of(record));
  }

  /** A value that depends on nothing but its operands and on what names it. */
  Symbol function(Type type, Object name, List<Symbol> operands) {
    return make(Kind.OPAQUE, type, name, operands);
  }

  /** A value that equals no other. */
  Symbol unknown(Type type, List<Symbol> operands) {
    return new Symbol(Kind.OPAQUE, type, null, operands, depth);
  }

  private Symbol make(Kind kind, Type type, @Nullable Object detail, List<Symbol> operands) {
    Key key = new Key(kind, type, detail, operands);
    Symbol symbol = made.get(key);
    if (symbol == null) {
      int deepest = 0;
      for (Symbol operand : operands) {
        deepest = Math.max(deepest, operand.depth);
      }
      symbol = new Symbol(kind, type, detail, operands, deepest);
      made.put(key, symbol);
    }
    return symbol;
  }

  /** Some symbols, and all that they are made from. */
  static Set<Symbol> below(List<Symbol> roots) {
    Set<Symbol> seen = new LinkedHashSet<>(roots);
    Deque<Symbol> pending = new ArrayDeque<>(seen);
    while (!pending.isEmpty()) {
      for (Symbol operand : pending.remove().operands) {
        if (seen.add(operand)) {
          pending.add(operand);
        }
      }
    }
    return seen;
  }
}
