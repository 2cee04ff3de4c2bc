package dev.kilncl.runtime.internal.descriptor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One OpenCL entry of a kernel, which may be launched when its term is 1.
 *
 * @param width how many indices of the first axis a work-item takes at a time
 * @param height how many of the second
 * @param limits null unless the host chooses the sizes, of which those two are then the largest
 */
public record Version(
    String entry,
    int program,
    int term,
    int width,
    int height,
    Walk walk,
    @Nullable Limits limits,
    boolean canFault,
    List<Argument> arguments) {
  private static final int SPILL_UNIT_BYTES = 16;

  /** How work-items share the indices, as {@code docs/formats.md} describes. */
  public enum Walk {
    ONCE,
    STRETCHES,
    LOOPS,
    TILE,
    CPU_TILE,
    GPU_TILE,
    BLOCKS,
    STRIPS,
    CHUNKS,
    ROW_TEAMS,
    COLUMN_TEAMS,
    SEGMENTS,
    CPU_BINS,
    GPU_BINS;

    /** Returns whether a work-item takes as many neighbouring indices as the host says. */
    public boolean isStrip() {
      return this == STRIPS || this == CHUNKS;
    }

    public boolean isTeam() {
      return this == ROW_TEAMS || this == COLUMN_TEAMS || this == SEGMENTS;
    }

    /** Returns whether the entry loops until its piece is done, whatever the grid. */
    public boolean loops() {
      return this == LOOPS || this == CPU_BINS || this == GPU_BINS;
    }

    /** Returns whether any launch can have it, on any device. */
    public boolean isGeneral() {
      return this == ONCE || this == STRETCHES || this == LOOPS;
    }

    public boolean isTile() {
      return this == TILE || this == CPU_TILE || this == GPU_TILE;
    }
  }

  /**
   * An argument of the entry.
   *
   * @param parameter -1 where the source has none
   * @param part the leaf of a {@code FIELD}, the level of an {@code INNER}, the dimension of a
   *     grid's, the term of a {@code TERM} or a {@code SPILL}, else 0
   */
  public record Argument(Source source, int parameter, int part) {}

  /** Where an argument's value comes from. */
  public enum Source {
    FIRST(Parameter.Kind.INDEX),
    COUNT(Parameter.Kind.INDEX),
    SCALAR(Parameter.Kind.SCALAR),
    BUFFER(Parameter.Kind.ARRAY),
    OFFSET(Parameter.Kind.ARRAY),
    LENGTH(Parameter.Kind.ARRAY),
    INNER(Parameter.Kind.ARRAY),
    WRITTEN(Parameter.Kind.ARRAY),
    FIELD(Parameter.Kind.SCALAR),
    FIRST_GROUP(null),
    GROUPS(null),
    LANES(null),
    PHASE(null),
    DIRECT(null),
    RESULTS(null),
    TERM(null),
    SPILL(null),
    OUTPUT(null),
    FILLED(null),
    FAULTS(null),
    SLOT(null),
    PARTIALS(null);

    final Parameter.@Nullable Kind parameterKind;

    Source(Parameter.@Nullable Kind parameterKind) {
      this.parameterKind = parameterKind;
    }

    boolean namesTerm() {
      return this == TERM || this == SPILL;
    }
  }

  /** Returns how much of the device's memory each work-item needs for its local arrays. */
  public long spillBytes(long[] terms) {
    // It is among the last, and only in a version that loops.
    for (int i = walk == Walk.LOOPS ? arguments.size() - 1 : -1; i >= 0; i--) {
      if (arguments.get(i).source() == Source.SPILL) {
        return terms[arguments.get(i).part()] * SPILL_UNIT_BYTES;
      }
    }
    return 0;
  }

  /** Returns whether the entry has such an argument. */
  public boolean takes(Source source, int parameter) {
    for (Argument argument : arguments) {
      if (argument.source() == source && argument.parameter() == parameter) {
        return true;
      }
    }
    return false;
  }
}
