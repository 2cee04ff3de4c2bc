package dev.kilncl.algorithms;

/**
 * A {@link Product} as kernels take it.
 *
 * @param a with a line for each of its m rows
 * @param b with one for each of its n columns
 */
record Layout(int k, boolean adds, Factor a, Factor b) {
  /**
   * A factor, as <em>lines</em> along which the sums run.
   *
   * @param isAlong whether the elements of a line are neighbours, and not those across lines
   * @param size how far apart the matrices of a batch are
   * @param step how far apart the sums of neighbouring lines are
   */
  record Factor(int lines, boolean isAlong, int size, int step) {
    int index(int batch, int line, int inner, int k) {
      return batch * size + (isAlong ? line * k + inner : inner * lines + line);
    }
  }

  /** The same product, with the factors in each other's places. */
  Layout swapped() {
    return new Layout(k, adds, b, a);
  }

  /** Where a sum goes, or -1 beyond the matrix. */
  int index(int batch, int row, int column) {
    return row < a.lines && column < b.lines
        ? batch * a.lines * b.lines + row * a.step + column * b.step
        : -1;
  }

  /** Which tile of the product a group makes, if they are numbered along x alone. */
  Corner corner(int group, int height, int width) {
    int across = Math.max(1, Spans.count(b.lines, width));
    int down = Math.max(1, Spans.count(a.lines, height));
    return new Corner(
        group / across / down, group / across % down * height, group % across * width);
  }

  /** The first element of a tile. */
  record Corner(int batch, int row, int column) {}

  int tiles(int height, int width) {
    return Spans.count(a.lines, height) * Spans.count(b.lines, width);
  }
}
