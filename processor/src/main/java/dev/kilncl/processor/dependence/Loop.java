package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Stmt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One visit of a loop. What it says of the loop is known only once the body has been traced. */
final class Loop {
  final Stmt.Loop node;

  /** Counts from 0. */
  final Symbol round;

  /** What has held in every round before the one at hand. */
  List<Place.Literal> passed = List.of();

  /**
   * A comparison of a counter, on the left, with what the loop does not change. Null unless that
   * alone ends the loop.
   */
  @Nullable Symbol test;

  Loop(Stmt.Loop node, Symbol round) {
    this.node = node;
    this.round = round;
  }

  /** Makes a counter of a carried variable, if each round adds the same to it. */
  void resolve(Symbol carried, Symbol atEnd, Symbols symbols) {
    Symbol step = symbols.constant(carried.type, 0);
    Symbol rest = atEnd;
    while (carried.isInteger() && (rest.is(Operator.ADD) || rest.is(Operator.SUBTRACT))) {
      boolean isSwapped = rest.is(Operator.ADD) && isFixed(rest.left());
      Symbol amount = isSwapped ? rest.left() : rest.right();
      if (!isFixed(amount)) {
        return;
      }
      step = symbols.apply(rest.operator(), step, amount);
      rest = isSwapped ? rest.right() : rest.left();
    }
    if (rest == carried && carried.isInteger()) {
      carried.kind = Symbol.Kind.COUNTER;
      carried.operands = List.of(carried.left(), step, round);
    }
  }

  private boolean isFixed(Symbol value) {
    return value.depth < round.depth && !value.isLoaded;
  }

  /** Takes the test of a loop that nothing else ends. */
  void endsBy(Symbol condition) {
    if (condition.isComparison()
        && !condition.operator().isEquality()
        && isCounter(condition.left())
        && isFixed(condition.right())) {
      test = condition;
    }
  }

  private boolean isCounter(Symbol value) {
    return value.kind == Symbol.Kind.COUNTER && value.operands.get(2) == round;
  }

  /** What a carried variable holds after the loop, or null if that is not known. */
  @Nullable Symbol last(Symbol carried, Symbols symbols) {
    if (test == null || !isCounter(carried) || carried.type != test.left().type) {
      return null;
    }
    Symbol first = test.left().left();
    Symbol step = test.left().right();
    Symbol rounds;
    if (test.is(Operator.LESS) && step.is(1)) {
      rounds =
          symbols.apply(Operator.SUBTRACT, symbols.apply(Operator.MAX, first, test.right()), first);
    } else if (test.is(Operator.LESS_OR_EQUAL) && step.is(1)) {
      Symbol end = symbols.apply(Operator.ADD, test.right(), step);
      rounds = symbols.apply(Operator.SUBTRACT, symbols.apply(Operator.MAX, first, end), first);
    } else {
      return null;
    }
    return symbols.apply(
        Operator.ADD, carried.left(), symbols.apply(Operator.MULTIPLY, rounds, carried.right()));
  }
}
