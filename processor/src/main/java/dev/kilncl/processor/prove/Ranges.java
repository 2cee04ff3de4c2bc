package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Java's integer arithmetic on {@link Range}s. A result that may wrap is its type's whole range.
 */
final class Ranges {
  private final Terms terms;

  Ranges(Terms terms) {
    this.terms = terms;
  }

  Value anyValue(Type type) {
    return type instanceof Primitive p && p.isDiscrete() ? any(p) : Value.Unknown.UNKNOWN;
  }

  Value anyValue(Type type, Check.Reason reason) {
    return anyValue(type) instanceof Range any
        ? any.from(new Range.Source(reason))
        : Value.Unknown.UNKNOWN;
  }

  Range any(Primitive type) {
    return new Range(terms.constant(type.min()), terms.constant(type.max()), false, false);
  }

  Value join(Value first, Value second) {
    if (first == second) {
      return first;
    }
    if (first instanceof Range a && second instanceof Range b) {
      return new Range(
          terms.min(a.low(), b.low()),
          terms.max(a.high(), b.high()),
          a.tightLow() && b.tightLow(),
          a.tightHigh() && b.tightHigh(),
          a.source() == b.source() ? a.source() : new Range.Source(null, a, b));
    }
    if (first instanceof Value.Parts a && second instanceof Value.Parts b) {
      return new Value.Parts(
          IntStream.range(0, a.components().size())
              .mapToObj(i -> join(a.components().get(i), b.components().get(i)))
              .toList());
    }
    return Value.Unknown.UNKNOWN;
  }

  /** The values that are in both. */
  Range meet(Range a, Range b) {
    return new Range(
        terms.max(a.low(), b.low()),
        terms.min(a.high(), b.high()),
        a.tightLow() || b.tightLow(),
        a.tightHigh() || b.tightHigh(),
        b.source() == null || b.source().reason == null
            ? a.source()
            : new Range.Source(null, b, a));
  }

  /** Leaves out one value, which helps where it is a bound. */
  Range without(Range a, Term value) {
    return new Range(
        terms.add(a.low(), terms.eq(a.low(), value)),
        terms.sub(a.high(), terms.eq(a.high(), value)),
        a.tightLow(),
        a.tightHigh(),
        a.source());
  }

  /** Whether a mathematical result is also Java's. A clamped {@code long} does not count. */
  Term fits(Range exact, Primitive type) {
    int margin = type == Primitive.LONG ? 1 : 0;
    return terms.and(
        terms.le(type.min() + margin, exact.low()), terms.le(exact.high(), type.max() - margin));
  }

  /** The range that holds under a condition, and else the type's. */
  Range when(Term condition, Range range, Primitive type) {
    Range any = any(type);
    return condition.is(0)
        ? any
        : new Range(
            terms.select(condition, range.low(), any.low()),
            terms.select(condition, range.high(), any.high()),
            range.tightLow(),
            range.tightHigh(),
            range.source());
  }

  Range convert(Range a, Primitive from, Primitive to) {
    return to.min() <= from.min() && to.max() >= from.max() ? a : when(fits(a, to), a, to);
  }

  /** The mathematical result of an operation that can overflow, or null for any other. */
  @Nullable Range unwrapped(Operator operator, Range a, Range b) {
    return switch (operator) {
      case ADD ->
          new Range(
              terms.add(a.low(), b.low()),
              terms.add(a.high(), b.high()),
              a.tightLow() && b.tightLow(),
              a.tightHigh() && b.tightHigh());
      case SUBTRACT -> subtract(a, b);
      case NEGATE -> subtract(Range.exactly(terms.constant(0)), a);
      case MULTIPLY -> multiply(a, b);
      default -> null;
    };
  }

  /** The result of an operation for which {@link #unwrapped} has none. */
  Range apply(Operator operator, Primitive type, Range a, Range b) {
    Term zero = terms.constant(0);
    Term positiveDivisor = terms.le(1, b.low());
    return switch (operator) {
      case MIN ->
          new Range(
              terms.min(a.low(), b.low()),
              terms.min(a.high(), b.high()),
              a.tightLow() && b.tightLow(),
              a.tightHigh() || b.tightHigh(),
              new Range.Source(null, a, b));
      case MAX ->
          new Range(
              terms.max(a.low(), b.low()),
              terms.max(a.high(), b.high()),
              a.tightLow() || b.tightLow(),
              a.tightHigh() && b.tightHigh(),
              new Range.Source(null, a, b));
      case ABS -> {
        Term low = terms.max(zero, terms.max(a.low(), terms.sub(zero, a.high())));
        Term high = terms.max(a.high(), terms.sub(zero, a.low()));
        Range exact = new Range(low, high, true, a.isTight());
        yield when(fits(exact, type), exact, type);
      }
      case DIVIDE -> when(positiveDivisor, shrink(a, b, terms::div), type);
      case REMAINDER -> when(positiveDivisor, remainder(a, b), type);
      case FLOOR_DIV ->
          when(terms.and(positiveDivisor, terms.le(0, a.low())), shrink(a, b, terms::div), type);
      case FLOOR_MOD ->
          when(positiveDivisor, new Range(zero, terms.add(b.high(), -1), true, b.isTight()), type);
      case AND -> mask(a, b, type);
      case OR -> {
        // Only fields that are packed into one number are likely to reach this bound.
        boolean tight =
            a.high().isConstant() && b.high().isConstant() && a.isTight() && b.isTight();
        Range sum = new Range(zero, terms.add(a.high(), b.high()), tight, tight);
        Term natural = terms.and(terms.le(0, a.low()), terms.le(0, b.low()));
        yield tight ? when(terms.and(natural, fits(sum, type)), sum, type) : any(type);
      }
      case SHIFT_LEFT -> {
        Range exact =
            multiply(a, new Range(terms.power(b.low()), terms.power(b.high()), true, b.isTight()));
        yield when(terms.and(isDistance(b, type), fits(exact, type)), exact, type);
      }
      case SHIFT_RIGHT -> when(isDistance(b, type), shrink(a, b, terms::shr), type);
      case SHIFT_RIGHT_UNSIGNED -> shiftUnsigned(a, b, type);
      default -> any(type);
    };
  }

  private Range subtract(Range a, Range b) {
    return new Range(
        terms.sub(a.low(), b.high()),
        terms.sub(a.high(), b.low()),
        a.tightLow() && b.tightHigh(),
        a.tightHigh() && b.tightLow());
  }

  private Range multiply(Range a, Range b) {
    Term lowLow = terms.mul(a.low(), b.low());
    Term highHigh = terms.mul(a.high(), b.high());
    boolean tight = a.isTight() && b.isTight();
    if (a.low().min() >= 0 && b.low().min() >= 0) {
      return new Range(lowLow, highHigh, a.tightLow() && b.tightLow(), tight);
    }
    Term lowHigh = terms.mul(a.low(), b.high());
    Term highLow = terms.mul(a.high(), b.low());
    return new Range(
        terms.min(terms.min(lowLow, lowHigh), terms.min(highLow, highHigh)),
        terms.max(terms.max(lowLow, lowHigh), terms.max(highLow, highHigh)),
        tight,
        tight);
  }

  /** Applies a division or shift: it rises with {@code a}, and is monotonic in {@code b}. */
  private Range shrink(Range a, Range b, BinaryOperator<Term> function) {
    return new Range(
        terms.min(function.apply(a.low(), b.low()), function.apply(a.low(), b.high())),
        terms.max(function.apply(a.high(), b.low()), function.apply(a.high(), b.high())),
        a.tightLow() && b.tightLow(),
        a.tightHigh() && b.tightLow());
  }

  private Range remainder(Range a, Range b) {
    Term zero = terms.constant(0);
    Term largest = terms.add(b.high(), -1);
    return new Range(
        terms.min(zero, terms.max(a.low(), terms.sub(zero, largest))),
        terms.max(zero, terms.min(a.high(), largest)),
        a.tightLow() && b.tightLow(),
        (a.tightHigh() || b.tightHigh()) && b.tightLow());
  }

  /** A value that is not negative has all the bits of its {@code &} with anything. */
  private Range mask(Range a, Range b, Primitive type) {
    Term most = terms.constant(type.max());
    Term aMasks = terms.le(0, a.low());
    Term bMasks = terms.le(0, b.low());
    boolean tight = (a.isTight() && !aMasks.is(0)) || (b.isTight() && !bMasks.is(0));
    Term high =
        terms.min(terms.select(aMasks, a.high(), most), terms.select(bMasks, b.high(), most));
    return when(terms.or(aMasks, bMasks), new Range(terms.constant(0), high, tight, tight), type);
  }

  private Range shiftUnsigned(Range a, Range b, Primitive type) {
    Range signed = shrink(a, b, terms::shr);
    Term natural = terms.le(0, a.low());
    Term widest = terms.shr(terms.constant(type.max()), terms.add(b.low(), -1));
    Range range =
        new Range(
            terms.select(natural, signed.low(), terms.constant(0)),
            terms.select(natural, signed.high(), widest),
            b.tightLow(),
            // What is left after a long shift is meant as an index.
            signed.isTight() || (widest.isConstant() && widest.max() <= Character.MAX_VALUE));
    return when(
        terms.and(isDistance(b, type), terms.or(natural, terms.le(1, b.low()))), range, type);
  }

  /** Whether a shift uses its distance as it is, and the power of two fits a term. */
  private Term isDistance(Range b, Primitive type) {
    return terms.and(terms.le(0, b.low()), terms.le(b.high(), type == Primitive.INT ? 31 : 62));
  }
}
