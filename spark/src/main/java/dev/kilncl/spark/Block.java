package dev.kilncl.spark;

import java.io.Serializable;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Many points in one array, since a launch for each row would cost more than it computes. */
final class Block implements Serializable {
  private static final long serialVersionUID = 1;

  private final int dimensions;
  private final float[] values;

  Block(int dimensions, float[] values) {
    this.dimensions = dimensions;
    this.values = values;
  }

  /** Packs points as they are asked for, into blocks of about so many values. */
  static Iterator<Block> pack(Iterator<float[]> points, int values) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return points.hasNext();
      }

      @Override
      public Block next() {
        List<float[]> rows = new ArrayList<>(List.of(points.next()));
        int dimensions = rows.get(0).length;
        if (dimensions == 0) {
          throw new IllegalArgumentException("A point has no coordinates");
        }
        while (rows.size() < values / dimensions && points.hasNext()) {
          rows.add(points.next());
        }
        FloatBuffer all = FloatBuffer.allocate(rows.size() * dimensions);
        for (float[] row : rows) {
          requireSame(dimensions, row.length);
          all.put(row);
        }
        return new Block(dimensions, all.array());
      }
    };
  }

  static void requireSame(int dimensions, int others) {
    if (dimensions != others) {
      throw new IllegalArgumentException(
          "Some points have " + dimensions + " coordinates, and others " + others);
    }
  }

  int dimensions() {
    return dimensions;
  }

  float[] values() {
    return values;
  }

  int size() {
    return values.length / dimensions;
  }

  float[] point(int index) {
    return Arrays.copyOfRange(values, index * dimensions, (index + 1) * dimensions);
  }
}
