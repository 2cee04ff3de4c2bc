package dev.kilncl.fuzz.generate;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What code at one place in a method may name and do. */
final class Scope {
  static final int MAX_LOOP_DEPTH = 3;

  /** An access that a guard or a loop around this place has, or nearly has, made safe. */
  record Hint(Variable array, String index) {}

  final Draft draft;
  final Dice dice;
  final List<Variable> variables = new ArrayList<>();
  final List<Hint> hints = new ArrayList<>();

  /** The {@code break} and {@code continue} statements that are legal here. */
  final List<String> jumps = new ArrayList<>();

  /** For each loop around this place, outermost first, how many variables precede it. */
  final List<Integer> loopStarts = new ArrayList<>();

  /** How many loops may be running, those of callers included. */
  int loopDepth;

  int callDepth;
  boolean mayReturn = true;

  /** What the method returns, or null for {@code void}. */
  @Nullable Type result;

  /** Never null where a shared array is in scope. */
  @Nullable Region region;

  Scope(Draft draft) {
    this.draft = draft;
    this.dice = draft.dice;
  }

  Scope block() {
    Scope inner = new Scope(draft);
    inner.variables.addAll(variables);
    inner.hints.addAll(hints);
    inner.jumps.addAll(jumps);
    inner.loopStarts.addAll(loopStarts);
    inner.loopDepth = loopDepth;
    inner.callDepth = callDepth;
    inner.mayReturn = mayReturn;
    inner.result = result;
    inner.region = region;
    return inner;
  }

  Scope loopBody() {
    Scope inner = block();
    inner.loopDepth++;
    inner.loopStarts.add(variables.size());
    inner.jumps.add("break");
    return inner;
  }

  /** Returns the scope of a block inside an expression, which no jump may leave. */
  Scope expressionBlock() {
    Scope inner = block();
    inner.jumps.clear();
    inner.mayReturn = false;
    return inner;
  }

  /** Returns the empty scope of a method that is called from here. */
  Scope callee(@Nullable Type calleeResult) {
    Scope inner = new Scope(draft);
    inner.loopDepth = loopDepth;
    inner.callDepth = callDepth + 1;
    inner.result = calleeResult;
    return inner;
  }

  Variable add(Variable variable) {
    variables.add(variable);
    return variable;
  }

  List<Variable> find(Predicate<Variable> test) {
    return variables.stream().filter(test).toList();
  }

  String ownIndex() {
    return Objects.requireNonNull(region).index(this);
  }
}
