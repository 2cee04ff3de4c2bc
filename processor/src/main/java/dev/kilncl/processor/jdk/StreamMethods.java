package dev.kilncl.processor.jdk;

import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** For the static methods of the four kinds of stream. */
final class StreamMethods {
  private StreamMethods() {}

  static Flow range(Object from, Object to) {
    return new Range(from, to);
  }

  static Flow rangeClosed(Object from, Object last) {
    return new ClosedRange(from, last);
  }

  static Flow of(Object[] elements) {
    return ArrayMethods.stream(elements);
  }

  static Flow of(Object element) {
    return range(Generic.of(0), Generic.of(1)).map((UnaryOperator<Object>) index -> element);
  }

  static Flow iterate(Object first, Object next) {
    return iterate(first, (Predicate<Object>) element -> true, next);
  }

  static Flow iterate(Object first, Object hasNext, Object next) {
    return new Flow() {
      @Override
      Object fold(Object start, Sink sink) {
        Object state = start;
        Object element = first;
        boolean isFirst = true;
        while (!sink.isDone(state)) {
          element = isFirst ? element : Generic.call(next, element);
          isFirst = false;
          if (!Generic.test(hasNext, element)) {
            break;
          }
          state = sink.take(state, element);
        }
        return state;
      }
    };
  }

  static Flow generate(Object supplier) {
    return iterate(Generic.of(0), (UnaryOperator<Object>) same -> same)
        .map((UnaryOperator<Object>) unused -> Generic.call(supplier));
  }

  private static final class Range extends Flow {
    private final Object from;
    private final Object to;

    Range(Object from, Object to) {
      this.from = from;
      this.to = to;
    }

    @Override
    Object fold(Object start, Sink sink) {
      Object state = start;
      if (Generic.kind(from) == 'I') {
        int end = Generic.toInt(to);
        for (int k = Generic.toInt(from); k < end && !sink.isDone(state); k++) {
          state = sink.take(state, Generic.of(k));
        }
      } else {
        long end = Generic.toLong(to);
        for (long k = Generic.toLong(from); k < end && !sink.isDone(state); k++) {
          state = sink.take(state, Generic.of(k));
        }
      }
      return state;
    }

    @Override
    boolean isSized() {
      return true;
    }

    @Override
    long size() {
      return Generic.isLess(from, to) ? Generic.toLong(to) - Generic.toLong(from) : 0;
    }
  }

  /** Its last element may be the greatest of its type. */
  private static final class ClosedRange extends Flow {
    private final Object from;
    private final Object last;

    ClosedRange(Object from, Object last) {
      this.from = from;
      this.last = last;
    }

    @Override
    Object fold(Object start, Sink sink) {
      Object state = new Range(from, last).fold(start, sink);
      return Generic.isLess(last, from) || sink.isDone(state) ? state : sink.take(state, last);
    }

    @Override
    boolean isSized() {
      return true;
    }

    @Override
    long size() {
      return Generic.isLess(last, from) ? 0 : Generic.toLong(last) - Generic.toLong(from) + 1;
    }
  }
}
