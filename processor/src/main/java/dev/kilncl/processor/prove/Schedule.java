package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.Builtin;
import java.util.List;
import java.util.Locale;

/**
 * Which indices a work-item takes, and with whom it shares them, as {@code docs/formats.md}
 * describes. No schedule changes a result.
 *
 * @param width how many of the first axis: a vector's neighbours, a tile's columns or the most in a
 *     strip. For teams, how many work-items suit one index
 * @param height how many of the second, in a tile
 * @param depth how many vectors it takes in each step of a loop, or in a team how many rounds
 * @param bins the array parameters whose atomic updates it gathers
 */
public record Schedule(Walk walk, int width, int height, int depth, List<Bins> bins) {

  /** The most work-items in a group of teams, and the fewest in a team. */
  public static final int GROUP_OF_TEAMS = 256;

  public static final int SMALLEST_TEAM = 4;

  /** Keeps the memory of neighbouring teams out of each other's banks, and aligned to vectors. */
  public static final int PADDING = 4;

  /** In the descriptor's words. */
  public enum Walk {
    ONCE,
    STRETCHES,
    LOOPS,
    TILE,
    GPU_TILE,
    STRIPS,
    CHUNKS,
    ROW_TEAMS,
    COLUMN_TEAMS,
    CPU_BINS,
    GPU_BINS;

    public String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** The bins for an array of at most {@code room} elements, which one operation updates. */
  public record Bins(int parameter, Builtin operation, int room) {}

  public static Schedule of(Walk walk, int width, int depth) {
    return new Schedule(walk, width, 1, depth, List.of());
  }

  public boolean isTile() {
    return walk == Walk.TILE || walk == Walk.GPU_TILE;
  }

  public boolean isTeam() {
    return walk == Walk.ROW_TEAMS || walk == Walk.COLUMN_TEAMS;
  }

  /** One word for a schedule that only some launches get. */
  String name() {
    return isTile() ? "tiled" : isTeam() ? "teams" : walk.name().toLowerCase(Locale.ROOT);
  }

  /** Completes "In large launches". */
  public String describe() {
    return switch (walk) {
      case TILE, GPU_TILE ->
          (walk == Walk.TILE ? "," : " on a GPU,")
              + " a work-item takes "
              + width
              + " x "
              + height
              + " indices, the fastest axis first";
      case STRIPS -> " on a CPU, up to " + width + " neighbouring indices run as one strip";
      case CHUNKS -> " on a CPU, the loops along each row run in chunks of " + width + " rounds";
      case ROW_TEAMS, COLUMN_TEAMS ->
          " on a GPU, a team of work-items shares the loops "
              + (walk == Walk.ROW_TEAMS ? "along each row" : "down each column");
      case CPU_BINS ->
          " on a CPU, a core gathers its updates of arrays of up to "
              + bins.get(0).room()
              + " elements";
      case GPU_BINS ->
          " on a GPU, a group gathers its updates of arrays of up to "
              + bins.get(0).room()
              + " elements";
      case ONCE, STRETCHES, LOOPS -> ", a work-item takes vectors of " + width + " indices";
    };
  }
}
