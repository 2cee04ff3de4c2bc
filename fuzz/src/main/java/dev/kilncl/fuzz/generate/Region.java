package dev.kilncl.fuzz.generate;

/**
 * The elements of every shared array that belong to one work-item: {@code base + slot * stride},
 * for so many slots. No two work-items' regions meet, which is why kernels have no races.
 */
record Region(String base, String stride, int slots) {
  static Region single(String index) {
    return new Region(index, "1", 1);
  }

  String index(Scope s) {
    if (slots == 1) {
      return base;
    }
    String slot =
        s.dice
            .either(3, () -> Integer.toString(s.dice.between(0, slots - 1)))
            .or(1, () -> Text.call("Math.floorMod", Indices.of(s, 1), Integer.toString(slots)))
            .or(1, () -> Text.binary(Indices.of(s, 1), "&", Integer.toString(slots - 1)))
            .roll();
    return Text.binary(base, "+", stride.equals("1") ? slot : Text.binary(slot, "*", stride));
  }
}
