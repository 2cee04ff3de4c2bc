package dev.kilncl.processor.prove;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.REMAINDER;
import static dev.kilncl.processor.ir.Shorthand.op;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.dependence.Runs;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.term.Term;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Which indices a work-item takes, and with whom it shares them, as {@code docs/formats.md}
 * describes. No schedule changes a result.
 *
 * @param width how many of the first axis: a vector's neighbours, or the most in a tile or a strip
 * @param height the most of the second, in a tile
 * @param depth how many vectors or indices it takes in each step of a loop
 * @param bins the array parameters whose atomic updates it gathers
 * @param memory the lengths of the memory that the scheduled function takes as its last parameters
 * @param limits null unless the runtime chooses the sizes
 */
public record Schedule(
    Walk walk,
    int width,
    int height,
    int depth,
    List<Bins> bins,
    List<Expr> memory,
    @Nullable Limits limits) {
  /** The work-items in a group of teams, or of a block. */
  public static final int GROUP = 256;

  /** So many work-items stand along each side of a block. */
  public static final int BLOCK_SIDE = 16;

  /** In the descriptor's words. */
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

    public String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** The bins for an array of at most {@code room} elements, which one operation updates. */
  public record Bins(int parameter, Builtin operation, int room) {}

  /**
   * What the runtime chooses the {@link Expr.BuildValue}s by.
   *
   * @param most the most indices or rounds that a work-item can take at once
   * @param bytes how many bytes one of those loads, about
   */
  public record Limits(int most, int bytes, Runs runs, Teamwork teamwork) {}

  /**
   * What a team's loops are like.
   *
   * @param rounds the most that one has, or null if they are not as long for all indices
   * @param isOrdered whether one has a part that must stay in order
   * @param keeps whether a later one loads what an earlier one did
   * @param phases how many launches it takes if groups share the loops, or 0 if they cannot
   * @param results how many values a team then hands to later launches
   */
  public record Teamwork(
      @Nullable Term rounds, boolean isOrdered, boolean keeps, int phases, int results) {
    public static final Teamwork NONE = new Teamwork(null, false, false, 0, 0);
  }

  public static Schedule of(Walk walk, int width, int depth) {
    return new Schedule(walk, width, 1, depth, List.of(), List.of(), null);
  }

  public static Schedule sized(Walk walk, int width, int height, Limits limits) {
    return new Schedule(walk, width, height, 1, List.of(), List.of(), limits);
  }

  public Schedule with(List<Expr> lengths) {
    return new Schedule(walk, width, height, depth, bins, lengths, limits);
  }

  public Runs runs() {
    return limits == null ? Runs.NONE : limits.runs();
  }

  /**
   * How far one of a work-item's lanes is from its first. It takes runs of neighbours, in turn with
   * so many work-items in all.
   */
  public static Expr distance(Expr lane, Expr run, Expr items) {
    if (run.equals(Expr.Constant.of(1))) {
      return op(lane, MULTIPLY, items);
    }
    Expr runs = op(op(lane, DIVIDE, run), MULTIPLY, op(items, MULTIPLY, run));
    return op(runs, ADD, op(lane, REMAINDER, run));
  }

  public boolean isTile() {
    return walk == Walk.TILE || walk == Walk.CPU_TILE || walk == Walk.GPU_TILE;
  }

  public boolean isTeam() {
    return walk == Walk.ROW_TEAMS || walk == Walk.COLUMN_TEAMS || walk == Walk.SEGMENTS;
  }

  /** One word for a schedule that only some launches get. */
  String name() {
    return isTile() ? "tiled" : isTeam() ? "teams" : walk.name().toLowerCase(Locale.ROOT);
  }

  /** Completes "In large launches". */
  public String describe() {
    return switch (walk) {
      case TILE, CPU_TILE, GPU_TILE ->
          (walk == Walk.TILE ? "," : walk == Walk.CPU_TILE ? " on a CPU," : " on a GPU,")
              + " a work-item takes a tile of up to "
              + requireNonNull(limits).most()
              + " indices";
      case BLOCKS ->
          " on a GPU, a group takes a block of indices, and loads for it into local memory";
      case STRIPS -> " on a CPU, up to " + width + " neighbouring indices run as one strip";
      case CHUNKS -> " on a CPU, the loops along each row run in chunks of " + width + " rounds";
      case ROW_TEAMS, COLUMN_TEAMS ->
          " on a GPU, a team of work-items shares the loops "
              + (walk == Walk.ROW_TEAMS ? "along each row" : "down each column");
      case SEGMENTS -> " on a GPU, a group loads the segments of its indices together";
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
