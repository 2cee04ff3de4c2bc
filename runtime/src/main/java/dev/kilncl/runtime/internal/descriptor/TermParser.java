package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.internal.term.Access;
import dev.kilncl.runtime.internal.term.Dependences;
import dev.kilncl.runtime.internal.term.Operation;
import dev.kilncl.runtime.internal.term.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a kernel's terms, and the lines that say with them how it uses its arrays. */
final class TermParser {
  /** A work-item's own, and one for each loop that the compiler can nest. */
  private static final int MAX_COORDINATES = 1 << 16;

  final List<Term> terms = new ArrayList<>();
  final List<KernelSpec.Reach> reaches = new ArrayList<>();
  final List<KernelSpec.Cover> covers = new ArrayList<>();

  final List<KernelSpec.Requirement> requirements = new ArrayList<>();
  int steps = -1;
  int updates = -1;

  private final Operands operands;
  private final List<Integer> extents = new ArrayList<>();
  private final Map<Integer, Integer> apart = new HashMap<>();
  private final List<Access> accesses = new ArrayList<>();
  private final BitSet asked = new BitSet();
  private int unordered;

  TermParser(Operands operands) {
    this.operands = operands;
  }

  void read(String keyword, Line line) {
    switch (keyword) {
      case "term" -> readTerm(line);
      case "reaches" -> reaches.add(new KernelSpec.Reach(array(line), term(line), term(line)));
      case "covers" -> covers.add(new KernelSpec.Cover(array(line), term(line)));
      case "requires" -> readRequirement(line);
      case "steps" -> steps = term(line);
      case "updates" -> updates = term(line);
      case "coordinates" -> readCoordinates(line);
      case "apart" -> apart.put(array(line), term(line));
      case "access" -> readAccess(line);
      default -> throw line.unknown(keyword);
    }
  }

  @Nullable Dependences dependences() {
    return accesses.isEmpty()
        ? null
        : new Dependences(
            List.copyOf(extents), unordered, Map.copyOf(apart), List.copyOf(accesses));
  }

  private void readTerm(Line line) {
    Operation operation = line.choice(line.word(), Operation.values());
    long constant = operation == Operation.CONST ? line.integer() : 0;
    int[] parts = new int[3];
    for (int i = 0; i < operation.operands(); i++) {
      parts[i] = defined(line, line.word());
    }
    switch (operation) {
      case EXTENT -> parts[0] = operands.parameter(line, line.word(), Parameter.Kind.INDEX);
      case SCALAR, FIELD -> parts[0] = operands.parameter(line, line.word(), Parameter.Kind.SCALAR);
      case INNER, LENGTH, ALIGNED, DISJOINT -> parts[0] = array(line);
      case GROUPS -> parts[0] = operands.dimension(line, line.word());
      case COORDINATE -> {
        parts[0] = line.natural();
        line.require(parts[0] < MAX_COORDINATES, "a coordinate is out of range");
      }
      default -> {}
    }
    if (operation == Operation.DISJOINT) {
      parts[1] = array(line);
    } else if (operation == Operation.FIELD || operation == Operation.INNER) {
      parts[1] = operands.part(line, line.word(), parts[0]);
    }
    terms.add(new Term(operation, constant, parts[0], parts[1], parts[2]));
  }

  private void readRequirement(Line line) {
    int term = term(line);
    boolean isIndex = line.accept("index");
    line.require(isIndex || line.accept("divisor"), "a test is for an index or a divisor");
    String array = line.text();
    requirements.add(
        new KernelSpec.Requirement(term, isIndex ? array : null, line.text(), line.natural()));
  }

  private void readCoordinates(Line line) {
    unordered = line.natural();
    while (line.hasNext()) {
      extents.add(term(line));
    }
    line.require(unordered >= 1 && unordered <= extents.size(), "a coordinate is out of range");
  }

  private void readAccess(Line line) {
    line.require(!extents.isEmpty(), "the coordinates come first");
    int array = array(line);
    Access.Kind kind = line.choice(line.word(), Access.Kind.values());
    accesses.add(
        new Access(
            array,
            kind,
            term(line),
            term(line),
            kind == Access.Kind.WRITE ? defined(line, line.word()) : line.natural(),
            line.text(),
            line.natural()));
  }

  private int array(Line line) {
    return operands.parameter(line, line.word(), Parameter.Kind.ARRAY);
  }

  int term(Line line) {
    return term(line, line.word());
  }

  int term(Line line, String word) {
    int number = defined(line, word);
    asked.set(number);
    return number;
  }

  /** The terms that serve only to compare what two work-items write. */
  Set<Integer> effectTerms() {
    BitSet needed = (BitSet) asked.clone();
    Set<Integer> others = new HashSet<>();
    for (int i = terms.size() - 1; i >= 0; i--) {
      if (needed.get(i)) {
        needed.or(terms.get(i).operands());
      } else {
        others.add(i);
      }
    }
    return others;
  }

  private int defined(Line line, String word) {
    int number = line.natural(word);
    line.require(number < terms.size(), "a term is used before it is defined");
    return number;
  }
}
