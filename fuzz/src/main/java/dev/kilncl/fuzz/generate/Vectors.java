package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.List;
import java.util.stream.Stream;

/** Writes loads and stores of {@code Int4} and {@code Float4}. */
final class Vectors {
  static final int LENGTH = 4;

  private Vectors() {}

  static boolean fits(Variable array) {
    return array.isArray()
        && (array.element() == Primitive.INT || array.element() == Primitive.FLOAT);
  }

  /** Returns a load or a store, or nothing if no array in scope allows one. */
  static String statement(GroupScope g) {
    Region region = g.group.region;
    boolean ownsFour = region.slots() == LENGTH && region.stride().equals("1");
    return g.own(
        s -> {
          List<Variable> arrays = s.find(v -> fits(v) && (ownsFour || v.use() != Use.SHARED));
          if (arrays.isEmpty()) {
            return "";
          }
          Variable array = s.dice.pick(arrays);
          String index = array.use() == Use.SHARED ? region.base() : index(s, array);
          Type type = type(array);
          String text =
              array.isWritableArray() && s.dice.percent(60)
                  ? store(s, array, index)
                  : Statements.absorb(s, Variable.fixed(load(array, index), type, Use.VALUE));
          if (array.use() != Use.SHARED && s.draft.isCareful()) {
            return Text.when(array.name() + ".length >= " + LENGTH, text);
          }
          String value = load(array, index);
          return text
              + Text.assign(s.add(Variable.fresh(s, type, Use.VALUE, 50)).declaration(), value);
        });
  }

  static String store(Scope s, Variable array, String index) {
    Type type = type(array);
    String value = Digests.of(s, type, s.find(v -> v.use() == Use.SUM));
    if (s.dice.percent(40)) {
      value =
          Text.call(
              value + s.dice.pick(".plus", ".minus", ".times", ".min", ".max"),
              Expressions.leaf(s, type));
    }
    return Text.statement(Text.call(value + ".store", array.name(), index));
  }

  private static String load(Variable array, String index) {
    return Text.call(type(array).source() + ".load", array.name(), index);
  }

  private static String index(Scope s, Variable array) {
    String starts = array.name() + ".length - " + (s.draft.isCareful() ? LENGTH - 1 : LENGTH - 2);
    String index = Text.call("Math.floorMod", Indices.of(s, 1), starts);
    return s.dice
        .either(2, () -> index)
        .or(2, () -> Text.binary(index, "&", "(-4)"))
        .orIf(
            array.use() == Use.INPUT,
            3,
            () -> Text.binary(Indices.leaf(s), "*", s.dice.pick("1", "4")))
        .roll();
  }

  private static Type type(Variable array) {
    Type element = array.element();
    return new Type.RecordType(
        element == Primitive.INT ? "Int4" : "Float4",
        Stream.of("x", "y", "z", "w").map(c -> Variable.fixed(c, element, Use.VALUE)).toList());
  }
}
