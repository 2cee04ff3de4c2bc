package dev.kilncl.runtime.internal.opencl.plan;

/**
 * The sizes of a schedule. {@code docs/formats.md} says what each is to each walk.
 *
 * @param run how many of a work-item's indices or rounds are neighbours
 * @param parts how many groups share the loops of an index
 * @param keeps whether one chunk holds all rounds of a team's loops
 */
public record Sizes(int width, int height, int depth, int run, int parts, boolean keeps) {
  static Sizes of(int width, int height) {
    return new Sizes(width, height, 1, 1, 1, false);
  }

  Sizes deep(int newDepth) {
    return new Sizes(width, height, newDepth, run, parts, keeps);
  }

  Sizes inRuns(int newRun) {
    return new Sizes(width, height, depth, newRun, parts, keeps);
  }

  Sizes inParts(int newParts) {
    return new Sizes(width, height, depth, run, newParts, keeps);
  }

  Sizes keeping(boolean isKept) {
    return new Sizes(width, height, depth, run, parts, isKept);
  }

  /** Returns them as a driver's build options. */
  String options() {
    return " -DKILN_WIDTH="
        + width
        + " -DKILN_HEIGHT="
        + height
        + " -DKILN_DEPTH="
        + depth
        + " -DKILN_RUN="
        + run
        + " -DKILN_PARTS="
        + parts
        + " -DKILN_KEEP="
        + (keeps ? 1 : 0);
  }
}
