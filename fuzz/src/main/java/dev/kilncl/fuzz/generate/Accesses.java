package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.List;

/** Writes expressions that name arrays and their elements. */
final class Accesses {
  private Accesses() {}

  /** Returns the arrays in scope that can be read at any index. */
  static List<Variable> readable(Scope s) {
    return s.find(v -> v.isArray() && v.use() != Use.SHARED);
  }

  /** Returns an innermost element's value. */
  static String read(Scope s, Variable array, int depth) {
    if (array.use() == Use.SHARED || depth == 0 || s.dice.percent(80)) {
      return element(s, array, depth);
    }
    Variable row = row(s, array);
    String index = Indices.of(s, depth);
    return Text.ternary(
        Guards.inRange(s, index, row.name() + ".length"),
        Text.element(row.name(), index),
        Expressions.leaf(s, row.element()));
  }

  /** Returns an innermost element as a variable, which can be assigned if the array is writable. */
  static String element(Scope s, Variable array, int depth) {
    Variable row = row(s, array);
    String index = row.use() == Use.SHARED ? s.ownIndex() : Indices.into(s, row, depth);
    boolean varies = depth > 0 && s.dice.percent(10);
    return Text.element(varies ? oneOf(s, row, s.variables) : row.name(), index);
  }

  /** Goes down a nested array to one of its innermost rows. */
  static Variable row(Scope s, Variable array) {
    return array.element() instanceof Type.ArrayOf ? row(s, down(s, array)) : array;
  }

  /** Goes down a nested array by one level. */
  static Variable down(Scope s, Variable array) {
    String index = Indices.into(s, array, s.dice.pick(0, 0, 1));
    return Variable.fixed(Text.element(array.name(), index), array.element(), array.use());
  }

  /** Returns the arrays, and the nested arrays with such rows, that a variable may refer to. */
  static List<Variable> sources(Variable target, List<Variable> candidates) {
    return candidates.stream()
        .filter(v -> v.isArray() && target.use().accepts(v.use()))
        .filter(v -> v.type().equals(target.type()) || v.element().equals(target.type()))
        .toList();
  }

  /** Returns an array for a variable to refer to. There must be a source among the candidates. */
  static String value(Scope s, Variable target, List<Variable> candidates) {
    Variable source = s.dice.pick(sources(target, candidates));
    return source.type().equals(target.type()) ? source.name() : down(s, source).name();
  }

  /** Returns a choice, made on the device, between an array and another like it. */
  static String oneOf(Scope s, Variable array, List<Variable> candidates) {
    if (sources(array, candidates).isEmpty()) {
      return array.name();
    }
    String condition = Guards.condition(s, 0);
    String other = value(s, array, candidates);
    // A table that a method returns has escaped.
    return array.use() != Use.READABLE && s.dice.percent(25)
        ? Generics.choose(s, condition, array.name(), other)
        : Text.ternary(condition, array.name(), other);
  }
}
