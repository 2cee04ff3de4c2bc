package dev.kilncl.processor.jdk;

import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.LongSummaryStatistics;
import java.util.OptionalDouble;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * For the sequential streams of all four kinds. The state of an operation is a value that each step
 * returns anew, so that a pipeline is a plain loop. A method whose name ends in {@code Of} also
 * gets the zero of the stream's elements.
 */
abstract class Flow {
  /** What is done with each element. */
  interface Sink {
    Object take(Object state, Object element);

    default boolean isDone(Object state) {
      return false;
    }
  }

  /** Gives the state after the last element that the sink wants. */
  abstract Object fold(Object state, Sink sink);

  /** Whether the JDK knows the size without running the pipeline. */
  boolean isSized() {
    return false;
  }

  long size() {
    return -1;
  }

  Flow parallel() {
    return this;
  }

  Flow unordered() {
    return this;
  }

  Flow sequential() {
    return this;
  }

  Flow map(Object function) {
    return new Stages.Mapped(this, function);
  }

  Flow peek(Object action) {
    return map(
        (UnaryOperator<Object>)
            element -> {
              Generic.run(action, element);
              return element;
            });
  }

  Flow boxed() {
    return map((UnaryOperator<Object>) element -> Generic.box(element));
  }

  Flow asLongStream() {
    return map((UnaryOperator<Object>) element -> Generic.of(Generic.toLong(element)));
  }

  Flow asDoubleStream() {
    return map((UnaryOperator<Object>) element -> Generic.of(Generic.toDouble(element)));
  }

  Flow filter(Object predicate) {
    return new Stages.Filtered(this, predicate);
  }

  Flow flatMap(Object function) {
    return new Stages.Flattened(this, function);
  }

  Flow takeWhile(Object predicate) {
    return new Stages.Prefix(this, predicate);
  }

  Flow limit(long most) {
    return new Stages.Slice(this, 0, natural(most));
  }

  Flow skip(long count) {
    return new Stages.Slice(this, natural(count), Long.MAX_VALUE);
  }

  private static long natural(long count) {
    if (count < 0) {
      throw new IllegalArgumentException("" + count);
    }
    return count;
  }

  void forEach(Object action) {
    fold(
        this,
        (state, element) -> {
          Generic.run(action, element);
          return state;
        });
  }

  void forEachOrdered(Object action) {
    forEach(action);
  }

  Object reduce(Object identity, Object operator) {
    return fold(identity, (state, element) -> Generic.call(operator, state, element));
  }

  Object reduce(Object identity, Object accumulator, Object unusedCombiner) {
    return reduce(identity, accumulator);
  }

  Object collect(Object supplier, Object accumulator, Object unusedCombiner) {
    return fold(
        Generic.call(supplier),
        (state, element) -> {
          Generic.run(accumulator, state, element);
          return state;
        });
  }

  long count() {
    return isSized()
        ? size()
        : Generic.toLong(
            fold(Generic.of(0L), (count, element) -> Generic.of(Generic.toLong(count) + 1)));
  }

  boolean anyMatch(Object predicate) {
    return filter(predicate)
        .map((UnaryOperator<Object>) element -> Generic.of(0))
        .first(Generic.of(0))
        .isPresent();
  }

  boolean noneMatch(Object predicate) {
    return !anyMatch(predicate);
  }

  boolean allMatch(Object predicate) {
    return noneMatch((Predicate<Object>) element -> !Generic.test(predicate, element));
  }

  Object findFirstOf(Object zero) {
    return first(zero).optional();
  }

  Object findAnyOf(Object zero) {
    return findFirstOf(zero);
  }

  private Found first(Object zero) {
    return (Found) fold(new Found(false, zero), new Found.First());
  }

  Object reduceOf(Object operator, Object zero) {
    return reduceFrom(new Found(false, zero), operator).optional();
  }

  Found reduceFrom(Found start, Object operator) {
    Sink step =
        (state, element) ->
            new Found(
                true,
                ((Found) state).isPresent()
                    ? Generic.call(operator, ((Found) state).value(), element)
                    : element);
    return (Found) fold(start, step);
  }

  Object minOf(Object zero) {
    return reduceOf((BinaryOperator<Object>) (a, b) -> Generic.min(a, b), zero);
  }

  Object maxOf(Object zero) {
    return reduceOf((BinaryOperator<Object>) (a, b) -> Generic.max(a, b), zero);
  }

  Object minOf(Comparator<Object> order, Object zero) {
    return reduceOf(BinaryOperator.minBy(order), zero);
  }

  Object maxOf(Comparator<Object> order, Object zero) {
    return reduceOf(BinaryOperator.maxBy(order), zero);
  }

  /** The JDK sums doubles with a compensation, as its statistics do. */
  Object sumOf(Object zero) {
    return Generic.kind(zero) == 'D'
        ? Generic.of(doubles().getSum())
        : fold(zero, (sum, element) -> Generic.add(sum, element));
  }

  OptionalDouble averageOf(Object zero) {
    if (Generic.kind(zero) == 'D') {
      DoubleSummaryStatistics all = doubles();
      return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
    }
    LongSummaryStatistics all = new LongSummaryStatistics();
    asLongStream().forEach(all);
    return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
  }

  Object summaryStatisticsOf(Object zero) {
    if (Generic.kind(zero) == 'D') {
      return doubles();
    } else if (Generic.kind(zero) == 'I') {
      IntSummaryStatistics all = new IntSummaryStatistics();
      forEach(all);
      return all;
    }
    LongSummaryStatistics all = new LongSummaryStatistics();
    forEach(all);
    return all;
  }

  private DoubleSummaryStatistics doubles() {
    DoubleSummaryStatistics all = new DoubleSummaryStatistics();
    forEach(all);
    return all;
  }

  Object toArrayOf(Object zero) {
    return toArray(
        (IntFunction<Object>)
            length ->
                switch (Generic.kind(zero)) {
                  case 'I' -> new int[length];
                  case 'J' -> new long[length];
                  case 'D' -> new double[length];
                  default -> new Object[length];
                });
  }

  /** An array, and how much of it is in use. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Filling(Object[] array, int size) {
    Filling with(Object element) {
      array[size] = element;
      return new Filling(array, size + 1);
    }

    Filling withRoom() {
      return size < array.length
          ? this
          : new Filling(ArrayMethods.copyOf(array, size + size / 2 + 1), size);
    }
  }

  Object toArray(Object maker) {
    Object[] first =
        Generic.elements(Generic.call(maker, Generic.of(isSized() ? Math.toIntExact(size()) : 0)));
    if (isSized()) {
      fold(new Filling(first, 0), (state, element) -> ((Filling) state).with(element));
      return first;
    }
    Filling all =
        (Filling)
            fold(
                new Filling(first, 0),
                (state, element) -> ((Filling) state).withRoom().with(element));
    return ArrayMethods.copyOf(all.array(), all.size());
  }
}
