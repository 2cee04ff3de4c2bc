package dev.kilncl.processor.prove;

import java.util.List;

/**
 * Which indices a work-item takes, as {@code docs/formats.md} describes.
 *
 * @param width how many of the first axis: neighbours that make a vector, or a tile's columns
 * @param height how many of the second, in a tile
 * @param vectors how many vectors it takes in each step of a loop
 * @param bins the array parameters whose atomic sums its group gathers in local memory
 */
public record IndexMapping(Walk walk, int width, int height, int vectors, List<Integer> bins) {
  /** In the descriptor's words. */
  public enum Walk {
    ONCE,
    STRETCHES,
    LOOPS,
    TILE,
    GPU_TILE
  }

  static IndexMapping of(Walk walk, int width, int vectors) {
    return new IndexMapping(walk, width, 1, vectors, List.of());
  }

  public boolean isTile() {
    return walk == Walk.TILE || walk == Walk.GPU_TILE;
  }

  /** How many neighbouring indices make a vector. */
  public int lanes() {
    return isTile() ? 1 : width;
  }
}
