package dev.kilncl.processor.ir;

/**
 * What an {@link Expr.Intrinsic} does: what the method of the same name in {@code
 * dev.kilncl.kernel} does. None faults.
 */
public enum Builtin {
  GLOBAL_ID(Kind.PLACE),
  LOCAL_ID(Kind.PLACE),
  GROUP_ID(Kind.PLACE),
  GLOBAL_SIZE(Kind.PLACE),
  LOCAL_SIZE(Kind.PLACE),
  GROUP_COUNT(Kind.PLACE),
  ITEM_INDEX(Kind.PLACE),
  ITEM_COUNT(Kind.PLACE),
  SUB_GROUP(Kind.PLACE),
  /** A sub-group's number. */
  ID(Kind.PLACE),

  BARRIER(Kind.TEAM),
  COUNT(Kind.TEAM),
  BALLOT(Kind.TEAM),
  /** This and the scans take the ordinal of a {@code Reduction} before the value. */
  REDUCE(Kind.TEAM),
  INCLUSIVE_SCAN(Kind.TEAM),
  EXCLUSIVE_SCAN(Kind.TEAM),
  SHUFFLE(Kind.TEAM),
  BROADCAST(Kind.TEAM),

  /**
   * This and the next take an array, and where this work-item's half of a row starts. From the
   * {@linkplain Form#HINTED hinted form} on, two constants follow: whether the array starts at an
   * aligned address, and whether the index is known to be a multiple of the half's length.
   */
  LOAD_LEFT(Kind.TILE),
  LOAD_RIGHT(Kind.TILE),
  /** Takes a left tile, two registers of a right one and four sums, and gives the new sums. */
  MULTIPLY_ADD(Kind.TILE),

  GET(Kind.ATOMIC),
  SET(Kind.ATOMIC),
  ADD(Kind.ATOMIC),
  MIN(Kind.ATOMIC),
  MAX(Kind.ATOMIC),
  AND(Kind.ATOMIC),
  OR(Kind.ATOMIC),
  XOR(Kind.ATOMIC),
  EXCHANGE(Kind.ATOMIC),
  COMPARE_AND_EXCHANGE(Kind.ATOMIC),
  FENCE(Kind.OTHER),

  /** Reads as many bytes as its type has. */
  LOAD(Kind.VECTOR),
  STORE(Kind.VECTOR),

  /** Whether this work-item has faulted. Like the next two, it is never stored. */
  HAS_FAULTED(Kind.OTHER),
  /** Whether a fault of the launch has been reported. */
  LAUNCH_HAS_FAULTED(Kind.OTHER),
  /** A barrier that says whether any work-item of the group has faulted. Takes the global ids. */
  CHECKPOINT(Kind.OTHER);

  /** What the first operands are. */
  public enum Kind {
    /** A team, and any dimension. Specialisation leaves none of these. */
    PLACE,
    /** A team, which specialisation replaces by whether it is a sub-group. */
    TEAM,
    TILE,
    /** An array, and an index that is within it. */
    ATOMIC,
    /**
     * As for an atomic. From the {@linkplain Form#HINTED hinted form} on, the last is a constant
     * that says whether the array starts at an aligned address.
     */
    VECTOR,
    OTHER
  }

  private final Kind kind;

  Builtin(Kind kind) {
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  /** Whether every work-item of the group must reach it. */
  public boolean isCollective() {
    return kind == Kind.TEAM || kind == Kind.TILE || this == CHECKPOINT;
  }

  public boolean folds() {
    return this == REDUCE || this == INCLUSIVE_SCAN || this == EXCLUSIVE_SCAN;
  }

  public boolean readsArray() {
    return (kind == Kind.ATOMIC && this != SET)
        || this == LOAD
        || this == LOAD_LEFT
        || this == LOAD_RIGHT;
  }

  public boolean writesArray() {
    return (kind == Kind.ATOMIC && this != GET) || this == STORE;
  }

  /** Whether it moves a vector or a tile to or from an array. */
  public boolean movesVectors() {
    return kind == Kind.VECTOR || this == LOAD_LEFT || this == LOAD_RIGHT;
  }

  /** Whether it can be neither dropped nor moved. */
  public boolean hasEffect() {
    return kind != Kind.PLACE && this != LOAD && this != HAS_FAULTED;
  }
}
