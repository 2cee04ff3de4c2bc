package dev.kilncl.processor.term;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers terms, each after its operands, as a descriptor lists them. */
public final class TermTable {
  private final Map<Term, Integer> numbers = new HashMap<>();
  private final List<Term> terms = new ArrayList<>();

  public int number(Term root) {
    Deque<Term> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      Term term = pending.element();
      int waiting = pending.size();
      for (int i = term.operands().size() - 1; i >= 0 && !numbers.containsKey(term); i--) {
        if (!numbers.containsKey(term.operands().get(i))) {
          pending.push(term.operands().get(i));
        }
      }
      if (pending.size() == waiting && numbers.putIfAbsent(pending.pop(), terms.size()) == null) {
        terms.add(term);
      }
    }
    return requireNonNull(numbers.get(root));
  }

  public boolean has(Term term) {
    return numbers.containsKey(term);
  }

  public List<Term> terms() {
    return Collections.unmodifiableList(terms);
  }

  /** The terms so far, as the runtime evaluates them. */
  public List<dev.kilncl.runtime.internal.term.Term> forRuntime() {
    List<dev.kilncl.runtime.internal.term.Term> all = new ArrayList<>();
    for (Term term : terms) {
      int[] parts = new int[3];
      for (int i = 0; i < term.operands().size(); i++) {
        parts[i] = number(term.operands().get(i));
      }
      for (int i = 0; i < term.numbers().size(); i++) {
        parts[i] = term.numbers().get(i).intValue();
      }
      all.add(
          new dev.kilncl.runtime.internal.term.Term(
              term.op(), term.min(), parts[0], parts[1], parts[2]));
    }
    return all;
  }
}
