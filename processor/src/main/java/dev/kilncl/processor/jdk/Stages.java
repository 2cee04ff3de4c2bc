package dev.kilncl.processor.jdk;

/** The streams that take their elements from another. */
final class Stages {
  private Stages() {}

  /** A sink's state, and how many elements a stage has seen or whether it has met its end. */
  private record Counted(long count, Object state) {}

  static final class Mapped extends Flow {
    private final Flow source;
    private final Object function;

    Mapped(Flow source, Object function) {
      this.source = source;
      this.function = function;
    }

    @Override
    Object fold(Object state, Sink sink) {
      return source.fold(state, new Mapping(function, sink));
    }

    @Override
    boolean isSized() {
      return source.isSized();
    }

    @Override
    long size() {
      return source.size();
    }
  }

  private record Mapping(Object function, Flow.Sink next) implements Flow.Sink {
    @Override
    public Object take(Object state, Object element) {
      return next.take(state, Generic.call(function, element));
    }

    @Override
    public boolean isDone(Object state) {
      return next.isDone(state);
    }
  }

  static final class Filtered extends Flow {
    private final Flow source;
    private final Object predicate;

    Filtered(Flow source, Object predicate) {
      this.source = source;
      this.predicate = predicate;
    }

    @Override
    Object fold(Object state, Sink sink) {
      return source.fold(state, new Filter(predicate, sink));
    }
  }

  private record Filter(Object predicate, Flow.Sink next) implements Flow.Sink {
    @Override
    public Object take(Object state, Object element) {
      return Generic.test(predicate, element) ? next.take(state, element) : state;
    }

    @Override
    public boolean isDone(Object state) {
      return next.isDone(state);
    }
  }

  static final class Flattened extends Flow {
    private final Flow source;
    private final Object function;

    Flattened(Flow source, Object function) {
      this.source = source;
      this.function = function;
    }

    @Override
    Object fold(Object state, Sink sink) {
      return source.fold(state, new Flattening(function, sink));
    }
  }

  private record Flattening(Object function, Flow.Sink next) implements Flow.Sink {
    @Override
    public Object take(Object state, Object element) {
      Flow part = (Flow) Generic.call(function, element);
      return part == null ? state : part.fold(state, next);
    }

    @Override
    public boolean isDone(Object state) {
      return next.isDone(state);
    }
  }

  static final class Prefix extends Flow {
    private final Flow source;
    private final Object predicate;

    Prefix(Flow source, Object predicate) {
      this.source = source;
      this.predicate = predicate;
    }

    @Override
    Object fold(Object state, Sink sink) {
      return ((Counted) source.fold(new Counted(0, state), new Taking(predicate, sink))).state;
    }
  }

  private record Taking(Object predicate, Flow.Sink next) implements Flow.Sink {
    @Override
    public Object take(Object state, Object element) {
      Object inner = ((Counted) state).state;
      return Generic.test(predicate, element)
          ? new Counted(0, next.take(inner, element))
          : new Counted(1, inner);
    }

    @Override
    public boolean isDone(Object state) {
      return ((Counted) state).count > 0 || next.isDone(((Counted) state).state);
    }
  }

  /** The elements from one place up to another. */
  static final class Slice extends Flow {
    private final Flow source;
    private final long from;
    private final long to;

    Slice(Flow source, long from, long to) {
      this.source = source;
      this.from = from;
      this.to = to;
    }

    @Override
    Object fold(Object state, Sink sink) {
      return ((Counted) source.fold(new Counted(0, state), new Slicing(from, to, sink))).state;
    }

    @Override
    boolean isSized() {
      return source.isSized();
    }

    @Override
    long size() {
      return Math.max(0, Math.min(source.size(), to) - from);
    }
  }

  private record Slicing(long from, long to, Flow.Sink next) implements Flow.Sink {
    @Override
    public Object take(Object state, Object element) {
      Counted own = (Counted) state;
      return new Counted(
          own.count + 1, own.count < from ? own.state : next.take(own.state, element));
    }

    @Override
    public boolean isDone(Object state) {
      return ((Counted) state).count >= to || next.isDone(((Counted) state).state);
    }
  }
}
