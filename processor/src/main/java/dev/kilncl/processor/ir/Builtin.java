package dev.kilncl.processor.ir;

/**
 * What an {@link Expr.Intrinsic} does: what the method of the same name in {@code
 * dev.kilncl.kernel} does, or, from {@link #HAS_FAULTED} on, what only passes ask for. None faults.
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
  /**
   * Takes a left tile and two registers of a right one, or two doubles and one, and then four sums.
   * Gives the new sums.
   */
  MULTIPLY_ADD(Kind.TILE),
  /**
   * Makes a tile of halves of rows that are loaded already. Also takes whether it is a right one.
   */
  SPREAD_TILE(Kind.TILE),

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
  /** This and the next are those of {@code Copies}. */
  COMMIT(Kind.OTHER),
  AWAIT(Kind.OTHER),
  /** Gives its operand. Between a {@link #LOAD} and a {@link #STORE} it lets the copy end later. */
  LATER(Kind.OTHER),

  /** Reads as many bytes as its type has. */
  LOAD(Kind.VECTOR),
  STORE(Kind.VECTOR),

  /**
   * Takes an array, an index that is a multiple of {@code RUN}, and how far from there an element
   * is. Loads the whole run around the element, and gives that.
   */
  LOAD_IN_RUN(Kind.RUN),

  /** Takes the same, a value, and memory in which it waits until the run's last is stored. */
  STORE_IN_RUN(Kind.RUN),

  /**
   * Gives the length of a local array that holds the elements of arrays of any length. Takes that,
   * the length of a new one, how many there can be, and those of its kind that hold references to
   * them.
   */
  ROOM(Kind.OTHER),

  /** Whether this work-item has faulted. */
  HAS_FAULTED(Kind.OTHER),
  /** Whether a fault of the launch has been reported. */
  LAUNCH_HAS_FAULTED(Kind.OTHER),
  /** A barrier that says whether any work-item of the group has faulted. Takes the global ids. */
  CHECKPOINT(Kind.OTHER),
  /** The same for a sub-group, but it orders no memory. */
  SUB_GROUP_CHECKPOINT(Kind.OTHER),
  /** Whether the program is built for the device's own sub-groups. */
  HAS_SUB_GROUPS(Kind.OTHER),
  /** Takes memory and a number, and gives the memory from that element on. */
  OFFSET(Kind.OTHER),

  /** This and the next three are OpenCL's functions of the same names, and take a dimension. */
  GET_GLOBAL_ID(Kind.QUERY),
  GET_GLOBAL_SIZE(Kind.QUERY),
  GET_LOCAL_ID(Kind.QUERY),
  GET_GROUP_ID(Kind.QUERY),
  /** A work-item's number in a group of the size that its kernel declares, as an {@code int}. */
  ITEM(Kind.QUERY),
  /** This and the next two are {@code uint}s, over all dimensions of a grid that the host chose. */
  ITEM_IN_GROUP(Kind.QUERY),
  GROUP_SIZE(Kind.QUERY),
  GROUP(Kind.QUERY),
  /** Takes a count, a vector's width and the vectors in a step. Gives a {@link DeviceTypes#RUN}. */
  MY_RUN(Kind.QUERY),
  /** Takes an id, a count, the lanes, their gap and their run. Gives a {@link DeviceTypes#SIDE}. */
  MY_SIDE(Kind.QUERY),
  /** Whether the device wants a work-item to loop over a stretch of indices. */
  STRETCHES(Kind.QUERY),
  /** Gives 0, to be added to the address of local memory. */
  LOCAL_START(Kind.QUERY),
  /** How far apart the device wants a tile's columns. */
  TILE_GAP(Kind.QUERY),

  /**
   * Gives so many elements of local or private memory, with any contents. The number must be known
   * when the driver builds. It stands only in a declaration at the top level of an entry.
   */
  ALLOCATE(Kind.ENTRY),
  /** A barrier for the whole group that orders only local memory. */
  LOCAL_BARRIER(Kind.ENTRY),
  /** Takes local memory and a number of units, which the group's work-items zero together. */
  ZERO(Kind.ENTRY),
  /** The same by one work-item. */
  CLEAR(Kind.ENTRY),
  /**
   * Gives the {@link DeviceTypes#FAULT} that calls in its scope fault into. Takes the memory for
   * prints or 0, and the launch's fault record if the callees look at it.
   */
  NO_FAULT(Kind.ENTRY),
  /** Takes the fault records, the launch's slot, the fault, and three indices that locate it. */
  REPORT(Kind.ENTRY),

  /** Hands in a work-item's operand of a collective operation, before its pause. */
  POST(Kind.TURN),
  /** The same for its half of a tile's row. */
  POST_TILE(Kind.TURN),
  /** The same for the first three operands of {@link #MULTIPLY_ADD}. */
  POST_FACTORS(Kind.TURN),
  /** Gives, after the pause, what a work-item posted. Takes that one, and whether of the group. */
  PICK(Kind.TURN),
  /** This and the scans take the ordinal of a {@code Reduction}, and whether it folds the group. */
  PICK_REDUCE(Kind.TURN),
  PICK_INCLUSIVE_SCAN(Kind.TURN),
  PICK_EXCLUSIVE_SCAN(Kind.TURN),
  /** Takes whether it is a right tile. */
  PICK_TILE(Kind.TURN),
  /** Takes the four sums, and gives the new ones. */
  PICK_SUMS(Kind.TURN);

  /** What sort of operation it is, and what its operands are. */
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
    /** On an array parameter that starts at an aligned address. */
    RUN,

    /** Asks where an entry's work-item is, or what suits the device. */
    QUERY,
    /** Another step of an entry. */
    ENTRY,
    /** The last two operands are the number of the work-item whose turn it is, and the scratch. */
    TURN,
    OTHER
  }

  private final Kind kind;

  Builtin(Kind kind) {
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  /** Whether every work-item of a group or a sub-group must reach it. */
  public boolean isCollective() {
    return kind == Kind.TEAM || kind == Kind.TILE || isCheckpoint();
  }

  public boolean isCheckpoint() {
    return this == CHECKPOINT || this == SUB_GROUP_CHECKPOINT;
  }

  /** Whether it passes values between work-items through the scratch. */
  public boolean usesScratch() {
    return isCollective() && this != BARRIER;
  }

  /** What an atomic update of the same name computes. */
  public Operator operator() {
    return Operator.valueOf(name());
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
    return kind != Kind.PLACE
        && kind != Kind.QUERY
        && this != OFFSET
        && this != ROOM
        && this != LATER
        && this != LOAD
        && this != LOAD_IN_RUN
        && this != HAS_FAULTED
        && this != HAS_SUB_GROUPS;
  }
}
