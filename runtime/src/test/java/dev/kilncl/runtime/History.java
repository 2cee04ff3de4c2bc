package dev.kilncl.runtime;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Calls that several threads made on the same arrays, each of which holds one value throughout. It
 * is linearizable if the calls, one at a time in some order that their times allow, give the same
 * answers in a sequential model.
 */
final class History {
  /** What a call does. */
  enum Kind {
    FILL,
    UPLOAD,
    COPY,
    INCREMENT,
    FAULT,
    DOWNLOAD,
    SUM,
    FINISH
  }

  /** How a call ended. */
  enum Outcome {
    RETURNED,
    FAULTED,
    INTERRUPTED
  }

  /** Stands for elements that are unspecified, or that a read found to differ. */
  static final long MIXED = Long.MIN_VALUE;

  /** One call. The value is what it wrote or read. */
  record Call(
      int thread, Kind kind, int in, int out, long value, Outcome outcome, long start, long end) {}

  private record Fault(int thread, Set<Integer> marks) {}

  private record State(List<Long> values, List<Fault> unseen) {
    State write(int array, long value) {
      List<Long> changed = new ArrayList<>(values);
      changed.set(array, value);
      return new State(changed, unseen);
    }

    State compute(int in, int out, int added) {
      List<Fault> faults = new ArrayList<>();
      for (Fault fault : unseen) {
        Set<Integer> marks = new HashSet<>(fault.marks());
        if (marks.contains(in)) {
          marks.add(out);
        }
        faults.add(new Fault(fault.thread(), marks));
      }
      long value = values.get(in);
      return new State(values, faults).write(out, value == MIXED ? MIXED : value + added);
    }

    State fault(int thread, int out) {
      List<Fault> faults = new ArrayList<>(unseen);
      faults.add(new Fault(thread, Set.of(out)));
      return new State(values, faults).write(out, MIXED);
    }

    /** Returns the states after a call that throws the chosen faults, if there are any. */
    List<State> take(Call call, Predicate<Fault> chosen, boolean isRight) {
      boolean throwsAny = unseen.stream().anyMatch(chosen);
      return switch (call.outcome()) {
        case INTERRUPTED -> List.of(this);
        case RETURNED -> !throwsAny && isRight ? List.of(this) : List.of();
        case FAULTED ->
            throwsAny
                ? List.of(new State(values, unseen.stream().filter(chosen.negate()).toList()))
                : List.of();
      };
    }
  }

  private record Point(Set<Call> left, State state) {}

  private final Set<Point> tried = new HashSet<>();

  private History() {}

  static boolean isLinearizable(List<Long> initialValues, List<Call> calls) {
    return new History()
        .explains(new Point(Set.copyOf(calls), new State(initialValues, List.of())));
  }

  private boolean explains(Point point) {
    if (point.left().isEmpty()) {
      return true;
    } else if (!tried.add(point)) {
      return false;
    }
    long firstEnd = point.left().stream().mapToLong(Call::end).min().orElseThrow();
    for (Call call : point.left()) {
      Set<Call> rest = new HashSet<>(point.left());
      rest.remove(call);
      if (call.start() < firstEnd
          && after(point.state(), call).stream()
              .anyMatch(next -> explains(new Point(rest, next)))) {
        return true;
      }
    }
    return false;
  }

  private static List<State> after(State state, Call call) {
    long held = state.values().get(call.in());
    return switch (call.kind()) {
      case FILL -> enqueued(call, state, state.write(call.out(), call.value()));
      case UPLOAD ->
          call.outcome() == Outcome.INTERRUPTED
              ? List.of(state.write(call.out(), MIXED))
              : enqueued(call, state, state.write(call.out(), call.value()));
      case COPY -> enqueued(call, state, state.compute(call.in(), call.out(), 0));
      case INCREMENT -> launched(call, state, state.compute(call.in(), call.out(), 1));
      case FAULT -> enqueued(call, state, state.fault(call.thread(), call.out()));
      case DOWNLOAD, SUM ->
          state.take(
              call,
              fault -> fault.marks().contains(call.in()),
              held == MIXED || held == call.value());
      case FINISH -> state.take(call, fault -> fault.thread() == call.thread(), true);
    };
  }

  /** Under a watchdog an interrupt can fall between two pieces, which spoils the output. */
  private static List<State> launched(Call call, State before, State after) {
    return call.outcome() == Outcome.INTERRUPTED
        ? List.of(before, after, after.fault(call.thread(), call.out()))
        : enqueued(call, before, after);
  }

  /** An interrupted command is all there, or not at all. */
  private static List<State> enqueued(Call call, State before, State after) {
    return switch (call.outcome()) {
      case RETURNED -> List.of(after);
      case INTERRUPTED -> List.of(before, after);
      case FAULTED -> List.of();
    };
  }
}
