package dev.kilncl.processor.frontend;

import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Knows the enclosing statements that {@code break}, {@code continue} and {@code yield} aim at. */
final class Jumps {
  enum Kind {
    NAMED,
    LOOP,
    SWITCH
  }

  /** A switch expression, and the variable that takes its value. */
  record Yield(Label label, Variable result) {}

  private record Target(Kind kind, Label label) {}

  private final Deque<Target> targets = new ArrayDeque<>();
  private final Deque<Yield> yields = new ArrayDeque<>();

  <T> T inside(Kind kind, Label label, Supplier<T> body) {
    return within(targets, new Target(kind, label), body);
  }

  <T> T inside(Yield target, Supplier<T> body) {
    return within(yields, target, body);
  }

  private static <E, T> T within(Deque<E> stack, E entry, Supplier<T> body) {
    stack.push(entry);
    try {
      return body.get();
    } finally {
      stack.pop();
    }
  }

  Label breakTarget(@Nullable CharSequence name) {
    for (Target target : targets) {
      if (name == null ? target.kind() != Kind.NAMED : isNamed(target, name)) {
        return target.label();
      }
    }
    throw Refusal.alreadyReported();
  }

  /** Finds the innermost loop, or the outermost one inside the statement of that name. */
  Label continueTarget(@Nullable CharSequence name) {
    Label loop = null;
    for (Target target : targets) {
      if (target.kind() == Kind.LOOP) {
        loop = target.label();
      }
      if (loop != null && (name == null || isNamed(target, name))) {
        return loop;
      }
    }
    throw Refusal.alreadyReported();
  }

  Yield yieldTarget() {
    if (yields.isEmpty()) {
      throw Refusal.alreadyReported();
    }
    return yields.getFirst();
  }

  private static boolean isNamed(Target target, CharSequence name) {
    return target.kind() == Kind.NAMED && target.label().name().contentEquals(name);
  }
}
