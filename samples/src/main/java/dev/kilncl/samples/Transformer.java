package dev.kilncl.samples;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Halves;
import dev.kilncl.kernel.Kernel;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Decodes with a language model of Llama's shape, one token a call. */
@SuppressWarnings("ArrayRecordComponent") // The records are never compared.
public final class Transformer {
  /** So many weights share a scale. */
  private static final int BLOCK = 32;

  private static final float EPSILON = 1e-5f;
  private static final float ROPE_BASE = 500_000;

  /** Each of {@code groups} heads of keys and values serves several heads of queries. */
  public record Shape(
      int layers, int width, int hidden, int heads, int groups, int vocabulary, int context) {
    /** 1.2 billion weights. */
    public static final Shape LARGE = new Shape(16, 2048, 8192, 32, 8, 128_256, 512);

    public static final Shape SMALL = new Shape(2, 64, 160, 4, 2, 300, 16);

    int headWidth() {
      return width / heads;
    }

    int cacheWidth() {
      return groups * headWidth();
    }
  }

  /** A matrix of 8-bit weights, with a half float as the scale of each block. */
  public record Weights(int columns, byte[] levels, short[] scales) {
    static Weights random(int rows, int columns, SplittableRandom random) {
      byte[] levels = new byte[rows * columns];
      random.nextBytes(levels);
      short[] scales = new short[levels.length / BLOCK];
      for (int block = 0; block < scales.length; block++) {
        scales[block] = Halves.fromFloat(random.nextFloat(1, 2) / 128 / FloatMath.sqrt(columns));
      }
      return new Weights(columns, levels, scales);
    }

    float at(int row, int column) {
      int index = row * columns + column;
      return levels[index] * Halves.toFloat(scales[index / BLOCK]);
    }

    float times(int row, float[] x) {
      float sum = 0;
      for (int column = 0; column < columns; column++) {
        sum += at(row, column) * x[column];
      }
      return sum;
    }
  }

  /** Attention, and then a gated network. {@code mixed} gives the queries, keys and values. */
  public record Layer(
      float[] firstGain,
      Weights mixed,
      Weights output,
      float[] secondGain,
      Weights gate,
      Weights up,
      Weights down) {}

  /** The embedding also gives the logits. */
  public record Model(Shape shape, Weights embedding, Layer[] layers, float[] lastGain) {
    public static Model random(Shape shape, long seed) {
      var random = new SplittableRandom(seed);
      int width = shape.width;
      var layers = new Layer[shape.layers];
      for (int l = 0; l < layers.length; l++) {
        layers[l] =
            new Layer(
                gain(width, random),
                Weights.random(width + 2 * shape.cacheWidth(), width, random),
                Weights.random(width, width, random),
                gain(width, random),
                Weights.random(shape.hidden, width, random),
                Weights.random(shape.hidden, width, random),
                Weights.random(width, shape.hidden, random));
      }
      return new Model(
          shape, Weights.random(shape.vocabulary, width, random), layers, gain(width, random));
    }

    private static float[] gain(int width, SplittableRandom random) {
      float[] gain = new float[width];
      for (int i = 0; i < width; i++) {
        gain[i] = random.nextFloat(0.5f, 1.5f);
      }
      return gain;
    }
  }

  /** The keys and the values of the tokens so far, by layer. */
  public record Cache(float[][] keys, float[][] values) {
    public static Cache empty(Shape shape) {
      int length = shape.context * shape.cacheWidth();
      return new Cache(new float[shape.layers][length], new float[shape.layers][length]);
    }
  }

  private Transformer() {}

  /** Takes the token at some position, and returns the likeliest to follow it. */
  @Kernel(fastMath = true)
  public static int decode(Model model, Cache cache, int token, int position, float[] logits) {
    Shape shape = model.shape;
    Weights embedding = model.embedding;
    float[] x = new float[shape.width];
    float[] scores = new float[shape.heads * shape.context];
    each(x.length, i -> x[i] = embedding.at(token, i));
    for (int l = 0; l < model.layers.length; l++) {
      Layer layer = model.layers[l];
      float[] mixed = times(layer.mixed, gained(x, layer.firstGain), size(x));
      add(x, layer.output, attend(shape, mixed, cache.keys[l], cache.values[l], position, scores));
      add(x, layer.down, gated(layer.gate, layer.up, gained(x, layer.secondGain), size(x)));
    }
    float[] last = gained(x, model.lastGain);
    float size = size(x);
    each(logits.length, i -> logits[i] = embedding.times(i, last) / size);
    double best = all(logits.length).mapToDouble(i -> logits[i]).max().orElse(0);
    return all(logits.length).filter(i -> logits[i] == best).min().orElse(0);
  }

  /** The root mean square. Products are divided by it, which normalises their vector. */
  private static float size(float[] x) {
    float squares = (float) all(x.length).mapToDouble(i -> x[i] * x[i]).sum();
    return FloatMath.sqrt(squares / x.length + EPSILON);
  }

  private static float[] gained(float[] x, float[] gain) {
    float[] y = new float[x.length];
    each(y.length, i -> y[i] = x[i] * gain[i]);
    return y;
  }

  private static float[] times(Weights weights, float[] x, float size) {
    float[] y = new float[weights.levels.length / weights.columns];
    each(y.length, i -> y[i] = weights.times(i, x) / size);
    return y;
  }

  private static void add(float[] y, Weights weights, float[] x) {
    each(y.length, i -> y[i] += weights.times(i, x));
  }

  private static float[] gated(Weights gate, Weights up, float[] x, float size) {
    float[] open = times(gate, x, size);
    float[] y = new float[open.length];
    each(y.length, i -> y[i] = up.times(i, x) / size * open[i] / (1 + FloatMath.exp(-open[i])));
    return y;
  }

  private static float[] attend(
      Shape shape, float[] mixed, float[] keys, float[] values, int position, float[] scores) {
    int width = shape.width;
    int size = shape.headWidth();
    int cached = shape.cacheWidth();
    int share = shape.heads / shape.groups;
    float[] queries = new float[width];
    each(
        width,
        i -> {
          queries[i] = rotated(mixed, i, size, position) / FloatMath.sqrt(size);
          if (i < cached) {
            keys[position * cached + i] = rotated(mixed, width + i, size, position);
            values[position * cached + i] = mixed[width + cached + i];
          }
        });
    int context = shape.context;
    all(shape.heads)
        .forEach(
            head ->
                IntStream.range(0, position + 1)
                    .parallel()
                    .forEach(
                        t -> {
                          float score = 0;
                          for (int k = 0; k < size; k++) {
                            score +=
                                queries[head * size + k]
                                    * keys[t * cached + head / share * size + k];
                          }
                          scores[head * context + t] = score;
                        }));
    float[] attended = new float[width];
    each(
        width,
        i -> {
          int head = i / size;
          float most = Float.NEGATIVE_INFINITY;
          for (int t = 0; t <= position; t++) {
            most = Math.max(most, scores[head * context + t]);
          }
          float total = 0;
          float sum = 0;
          for (int t = 0; t <= position; t++) {
            float weight = FloatMath.exp(scores[head * context + t] - most);
            total += weight;
            sum += weight * values[t * cached + head / share * size + i % size];
          }
          attended[i] = sum / total;
        });
    return attended;
  }

  /** Each pair of a head's elements turns with the position, at a rate of its own. */
  private static float rotated(float[] x, int i, int size, int position) {
    float angle = position * FloatMath.pow(ROPE_BASE, -(i % size & ~1) / (float) size);
    return x[i] * FloatMath.cos(angle) + (i % 2 == 0 ? -x[i + 1] : x[i - 1]) * FloatMath.sin(angle);
  }

  private static IntStream all(int count) {
    return IntStream.range(0, count).parallel();
  }

  private static void each(int count, IntConsumer action) {
    all(count).forEach(action);
  }
}
