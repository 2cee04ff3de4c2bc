package dev.kilncl.processor.jdk;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** An element of a stream, or else the zero of its elements. */
record Found(boolean isPresent, Object value) {
  /** Keeps the first element, and wants no more. */
  record First() implements Flow.Sink {
    @Override
    public Object take(Object state, Object element) {
      return new Found(true, element);
    }

    @Override
    public boolean isDone(Object state) {
      return ((Found) state).isPresent;
    }
  }

  Object optional() {
    Object own = value;
    return switch (Generic.kind(own)) {
      case 'I' -> isPresent ? OptionalInt.of(Generic.toInt(own)) : OptionalInt.empty();
      case 'J' -> isPresent ? OptionalLong.of(Generic.toLong(own)) : OptionalLong.empty();
      case 'D' -> isPresent ? OptionalDouble.of(Generic.toDouble(own)) : OptionalDouble.empty();
      default -> isPresent ? Optional.of(own) : Optional.empty();
    };
  }
}
