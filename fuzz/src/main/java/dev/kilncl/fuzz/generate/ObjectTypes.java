package dev.kilncl.fuzz.generate;

/**
 * The classes, constants and fixed helpers that a kernel with objects draws on. Each {@code #} in
 * the text of such a kernel stands for its seed.
 */
final class ObjectTypes {
  /** What a variable can hold. */
  enum Kind {
    NUMBER("int"),
    CELL("Cell#"),
    VALUE("Value#"),
    BOX("Integer"),
    ROW("int[]"),
    CELLS("Cell#[]"),
    FUNCTION("java.util.function.IntUnaryOperator");

    final String source;

    Kind(String source) {
      this.source = source;
    }
  }

  static final String SOURCE =
      """
      static class Cell# {
      int n;
      Cell# next;
      Cell#(int n) { this.n = n; }
      int weight() { return n; }
      Cell# bumped(int by) { n += by; return this; }
      }
      static final class Heavy# extends Cell# {
      long extra;
      Heavy#(int n, Cell# next) { super(n + 1); this.next = next; extra = n * 5L; }
      @Override int weight() { return super.weight() + (int) extra++; }
      }
      sealed interface Value# { default int size() { return 1; } }
      record One#(int x) implements Value# { public int size() { return x; } }
      record Two#(short x, Value# rest) implements Value# {}
      enum Mode# implements Value# {
      LOW(3), HIGH(-7) { public int size() { return 40; } };
      final int level;
      Mode#(int level) { this.level = level; }
      }
      static final class Oops# extends RuntimeException {
      final int code;
      Oops#(int code) { super("code " + code); this.code = code; }
      }
      static int scale# = Integer.parseInt("3");
      static final int[][] ROWS# = {{4, scale#}, {}, {-1, 2, 9}};
      static java.util.function.IntUnaryOperator adding#(int k) { return n -> n + k; }
      static java.util.function.IntUnaryOperator bumping#(Cell# cell) { return n -> cell.bumped(n).n; }
      static long digest#(Cell# cell) {
      long sum = 0;
      for (int k = 0; k < 4 && cell != null; k++, cell = cell.next) sum = 31 * sum + cell.weight();
      return sum;
      }
      static long digest#(Value# value) {
      long sum = 0;
      while (value instanceof Two# two) { sum = 31 * sum + two.x(); value = two.rest(); }
      return value == null ? sum : 31 * sum + value.size();
      }
      static long digest#(Cell#[] cells) {
      long sum = 0;
      for (Cell# cell : cells) sum = 31 * sum + digest#(cell);
      return sum;
      }
      """;

  private ObjectTypes() {}
}
