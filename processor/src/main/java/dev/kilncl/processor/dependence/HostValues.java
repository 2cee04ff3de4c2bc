package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns symbols into the terms that have exactly their values, where there are such. */
final class HostValues {
  private static final long WORD = 1L << Integer.SIZE;

  private final Terms terms;
  private final Map<Symbol, Optional<Term>> found = new HashMap<>();

  HostValues(Terms terms) {
    this.terms = terms;
  }

  /** The term may have coordinates in it. Returns null if the host cannot compute the value. */
  @Nullable Term of(Symbol symbol) {
    if (symbol.kind == Symbol.Kind.KNOWN || symbol.kind == Symbol.Kind.COORDINATE) {
      return symbol.term();
    } else if (symbol.isDeep()
        || symbol.isOpaque()
        || !(symbol.type instanceof Primitive type && type.isDiscrete())) {
      return null;
    }
    Optional<Term> term = found.get(symbol);
    if (term == null) {
      term = Optional.ofNullable(compute(symbol, (Primitive) symbol.type));
      found.put(symbol, term);
    }
    return term.orElse(null);
  }

  /** Returns null also for a value that differs within a launch. */
  @Nullable Term uniform(Symbol symbol) {
    return symbol.varies ? null : of(symbol);
  }

  private @Nullable Term compute(Symbol symbol, Primitive type) {
    List<Term> operands = new ArrayList<>();
    for (Symbol operand : symbol.operands) {
      Term term = of(operand);
      if (term == null) {
        return null;
      }
      operands.add(term);
    }
    Term a = operands.get(0);
    Term last = operands.get(operands.size() - 1);
    return switch (symbol.kind) {
      case COUNTER -> fit(terms.add(a, terms.mul(operands.get(1), last)), type);
      case CHOICE -> terms.select(a, operands.get(1), last);
      case CONVERSION -> fit(a, type);
      default -> {
        Term value = operate(symbol.operator(), (Primitive) symbol.left().type, a, last);
        yield value == null ? null : fit(value, type);
      }
    };
  }

  private @Nullable Term fit(Term value, Primitive type) {
    if (type == Primitive.INT) {
      return terms.wrap(value);
    }
    // A term at the limit of a long may have been clamped.
    int margin = type == Primitive.LONG && value.op().operands() > 0 ? 1 : 0;
    return value.min() >= type.min() + margin && value.max() <= type.max() - margin ? value : null;
  }

  private @Nullable Term operate(Operator operator, Primitive type, Term a, Term b) {
    boolean isBoolean = type == Primitive.BOOLEAN;
    boolean isInt = type == Primitive.INT;
    return switch (operator) {
      case ADD -> terms.add(a, b);
      case SUBTRACT -> terms.sub(a, b);
      case MULTIPLY -> terms.mul(a, b);
      case NEGATE -> terms.sub(terms.constant(0), a);
      case DIVIDE -> terms.quotient(a, b);
      case REMAINDER -> terms.remainder(a, b);
      case FLOOR_MOD -> isInt ? floorMod(a, b) : null;
      case FLOOR_DIV -> isInt ? terms.quotient(terms.sub(a, floorMod(a, b)), b) : null;
      case MIN -> terms.min(a, b);
      case MAX -> terms.max(a, b);
      case ABS -> terms.abs(a);
      case NOT -> isBoolean ? terms.not(a) : terms.sub(terms.constant(-1), a);
      case AND -> isBoolean ? terms.and(a, b) : isInt ? mask(a, b) : null;
      case OR -> isBoolean ? terms.or(a, b) : null;
      case SHIFT_LEFT -> isInt ? terms.mul(a, terms.power(distance(b))) : null;
      case SHIFT_RIGHT -> isInt ? terms.shr(a, distance(b)) : null;
      case SHIFT_RIGHT_UNSIGNED ->
          isInt ? terms.shr(floorMod(a, terms.constant(WORD)), distance(b)) : null;
      case EQUAL -> terms.eq(a, b);
      case NOT_EQUAL -> terms.not(terms.eq(a, b));
      case LESS -> terms.not(terms.le(b, a));
      case LESS_OR_EQUAL -> terms.le(a, b);
      case GREATER -> terms.not(terms.le(a, b));
      case GREATER_OR_EQUAL -> terms.le(b, a);
      default -> null;
    };
  }

  private Term floorMod(Term a, Term b) {
    if (a.min() >= 0 && a.max() < b.min()) {
      return a;
    }
    Term rest = terms.remainder(a, b);
    return a.min() >= 0 && b.min() > 0 ? rest : terms.remainder(terms.add(rest, b), b);
  }

  private Term distance(Term b) {
    return floorMod(b, terms.constant(Integer.SIZE));
  }

  private @Nullable Term mask(Term a, Term b) {
    if (b.isConstant() && Long.bitCount(b.min() + 1) == 1) {
      return floorMod(a, terms.add(b, 1));
    }
    return b.isConstant() && Long.bitCount(-b.min()) == 1
        ? terms.sub(a, floorMod(a, terms.constant(-b.min())))
        : null;
  }
}
