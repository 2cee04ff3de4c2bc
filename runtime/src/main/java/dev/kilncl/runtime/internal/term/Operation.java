package dev.kilncl.runtime.internal.term;

/** What a {@link Term} computes, as {@code docs/formats.md} defines. Every operation is total. */
public enum Operation {
  CONST(0),
  EXTENT(0),
  GROUPS(0),
  SCALAR(0),
  FIELD(0),
  INNER(0),
  LENGTH(0),
  ALIGNED(0),
  DISJOINT(0),
  COORDINATE(0),
  ADD(2),
  SUB(2),
  MUL(2),
  DIV(2),
  SHR(2),
  WRAP(1),
  BITS(1),
  MIN(2),
  MAX(2),
  LE(2),
  EQ(2),
  SELECT(3);

  private final int operands;

  Operation(int operands) {
    this.operands = operands;
  }

  /** How many earlier terms it takes. Where that is none, it takes numbers. */
  public int operands() {
    return operands;
  }

  /** Whether its value comes from a launch's arguments. */
  public boolean isInput() {
    return operands == 0 && this != CONST && this != COORDINATE;
  }
}
