package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.term.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value in a run of a kernel on symbols. {@link Symbols} makes those identical that are certainly
 * equal. An array's symbol is where it starts among its origin's innermost elements.
 */
public final class Symbol {
  private static final int MAX_HEIGHT = 100;

  /** How a symbol comes from its operands. */
  enum Kind {
    /** An integer or boolean that the host knows before the launch. */
    KNOWN,
    /** Says which work-item this is, or which round of a loop. */
    COORDINATE,
    /** A loop's counter: the first operand, plus the second for each round, which is the third. */
    COUNTER,
    OPERATION,
    CONVERSION,
    /** A condition and two values. */
    CHOICE,
    RECORD,
    /** A variable at the start of a round. The operand is its first value. */
    CARRIED,
    /** An element, by its number. */
    ELEMENT,
    /** Any other value. All that is known is that it may depend on its operands. */
    OPAQUE
  }

  final Type type;

  // These two change only when a variable that a loop carries turns out to be a counter.
  Kind kind;
  List<Symbol> operands;

  /** The depth of the innermost loop in which it may differ from round to round, or 0. */
  final int depth;

  /** Whether it is made from a coordinate, or from a variable that a loop carries. */
  final boolean varies;

  /** Whether it is made from an element. Another work-item may change one between two loads. */
  final boolean isLoaded;

  private final int height;
  private final @Nullable Object detail;

  Symbol(Kind kind, Type type, @Nullable Object detail, List<Symbol> operands, int depth) {
    this.kind = kind;
    this.type = type;
    this.detail = detail;
    this.operands = operands;
    this.depth = depth;
    boolean any = kind == Kind.COORDINATE || kind == Kind.CARRIED;
    boolean loads = kind == Kind.ELEMENT;
    int highest = 0;
    for (Symbol operand : operands) {
      any |= operand.varies;
      loads |= operand.isLoaded;
      highest = Math.max(highest, operand.height);
    }
    varies = any;
    isLoaded = loads;
    height = highest + 1;
  }

  /** Whether a recursive walk should take it as it is. A long kernel makes very long chains. */
  boolean isDeep() {
    return height > MAX_HEIGHT;
  }

  /** Of a symbol that is known, or a coordinate. */
  Term term() {
    return (Term) requireNonNull(detail);
  }

  Operator operator() {
    return (Operator) requireNonNull(detail);
  }

  boolean is(Operator operator) {
    return kind == Kind.OPERATION && detail == operator;
  }

  boolean is(long value) {
    return kind == Kind.KNOWN && term().is(value);
  }

  /** Whether nothing is known of how it comes from its operands. */
  boolean isOpaque() {
    return kind == Kind.CARRIED || kind == Kind.ELEMENT || kind == Kind.OPAQUE;
  }

  boolean isComparison() {
    return kind == Kind.OPERATION && operator().isComparison();
  }

  boolean isConstant() {
    return kind == Kind.KNOWN && term().isConstant();
  }

  boolean isInteger() {
    return type == Primitive.INT || type == Primitive.LONG;
  }

  Symbol left() {
    return operands.get(0);
  }

  Symbol right() {
    return operands.get(1);
  }

  boolean isFloatingConstant() {
    return detail instanceof Long;
  }

  /** Of a floating constant. */
  int bitsHash() {
    return requireNonNull(detail).hashCode();
  }
}
