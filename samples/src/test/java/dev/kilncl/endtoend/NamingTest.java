package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;

@SuppressWarnings({
  "checkstyle:TypeName",
  "checkstyle:MethodName",
  "checkstyle:ParameterName",
  "checkstyle:LocalVariableName",
  "checkstyle:RecordComponentName",
  "checkstyle:ConstantName"
})
class NamingTest {
  private static final int N = 50;
  private static final int[] constant = {3, 1, 4};

  record float4(int x, int kernel, int $, int _x, int größe, int gr__e, int M_PI, int NULL) {
    int dot() {
      return x + 2 * kernel + 3 * $ + 5 * _x + 7 * größe + 11 * gr__e + 13 * M_PI + 17 * NULL;
    }
  }

  record sampler_t(float4 struct, byte half) {}

  @Kernel
  static void kernel(@Index int global, int local, int[] half, int[] length) {
    int float4 = half[global];
    int dot = float4 + local;
    int main = dot * 3;
    int M_PI = main ^ 5;
    int $ = M_PI + 7;
    int _ω = $ * 11;
    int __kernel = _ω - 13;
    int _Bool = __kernel * 17;
    int get_global_id = _Bool + 19;
    int é = get_global_id * 23;
    int è = é + 29;
    int 値 = è ^ é;
    int half_length = 値 + half.length;
    int uint = half_length >>> 3;
    int as_int = uint * 31;
    int min = Math.min(as_int, dot);
    int INFINITY = min + constant[global % 3];
    int cl_khr_fp64 = INFINITY;
    typedef:
    for (int unsigned = 0; unsigned < 3; unsigned++) {
      for (int sizeof = 0; sizeof < 3; sizeof++) {
        if (sizeof > unsigned) {
          continue typedef;
        }
        cl_khr_fp64 += barrier(sizeof) + sqrt(unsigned) + $(main);
      }
    }
    length[global] = cl_khr_fp64 + $ + _ω + è + 値;
  }

  private static int barrier(int restrict) {
    return restrict + 1;
  }

  private static int sqrt(int signed) {
    return signed * 100;
  }

  private static int $(int __global) {
    return -__global;
  }

  @Kernel
  static void main(@Index int i, sampler_t union, sampler_t[] größe) {
    float4 float4 = union.struct();
    größe[i] =
        new sampler_t(
            new float4(i, float4.dot(), float4.$(), 4, 5, 6, 7, größe[i].struct().dot()),
            union.half());
  }

  @Kernel(reduce = Reduction.SUM)
  static int dot(@Index int dot, int[] length) {
    return length[dot];
  }

  /** Its parameters have names that a launcher might want for itself. */
  @Kernel
  static void größe$(
      @Index int launch, int context, int queue, int dev, int java, int[] arguments) {
    arguments[launch] = launch + 2 * context + 3 * queue + 5 * dev + 7 * java;
  }

  @OnEachBackend
  void anyIdentifierWorks(Backend backend) {
    Call.of(this, "kernel")
        .over(N)
        .with(9, Values.randomInts(N), new int[N])
        .assertMatchesJava(backend);
    Call.of(this, "dot")
        .over(N)
        .with(Values.randomInts(N))
        .foldedBy(Reduction.SUM)
        .assertMatchesJava(backend);
    Call.of(this, "größe$").over(N).with(1, 10, 100, 1000, new int[N]).assertMatchesJava(backend);
    sampler_t point = new sampler_t(new float4(1, 2, 3, 4, 5, 6, 7, 8), (byte) 9);
    Call.of(this, "main")
        .over(2)
        .with(point, new sampler_t[] {point, point})
        .assertMatchesJava(backend);
  }

  private static int shared(int i) {
    return 10 * i;
  }

  static class Outer {
    @Kernel
    static void fill(@Index int i, int[] out) {
      out[i] = shared(i);
    }

    static class Inner {
      @Kernel
      static void fill(@Index int i, int[] out) {
        Outer.fill(i, out);
        out[i]++;
      }
    }
  }

  @OnEachBackend
  void nestedClassesHaveTheirOwnLaunchers(Backend backend) {
    Call.of(Outer.class, "fill").over(N).with(new int[N]).assertMatchesJava(backend);
    Call.of(Outer.Inner.class, "fill").over(N).with(new int[N]).assertMatchesJava(backend);
    Call.of(Outer.Inner.class, "fill").over(N + 1).with(new int[N]).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void mark(@Index int i, int[] out) {
    out[i] += 1;
  }

  @Kernel
  static void mark(@Index int i, long[] out) {
    out[i] += 10;
  }

  @Kernel
  static void mark(@Index long i, int[] out) {
    out[(int) i] += 100;
  }

  @Kernel
  static void mark(@Index int i, @Index int j, int[] out) {
    out[i + j] += 1000;
  }

  @OnEachBackend
  void overloadedKernelsStayApart(Backend backend) {
    var kernels = NamingTestLauncher.on(backend.context());
    int[] ints = new int[3];
    long[] longs = new long[1];
    kernels.mark(3, ints);
    kernels.mark(1, longs);
    kernels.mark(2L, ints);
    kernels.mark(1, 1, ints);
    assertThat(ints).isEqualTo(new int[] {1101, 101, 1});
    assertThat(longs).isEqualTo(new long[] {10});
  }

  @OnEachBackend
  void classesOfOneNameStayApart(Backend backend) {
    Call.of(Namesake.class, "fill").over(N).with(new long[N]).assertMatchesJava(backend);
    Call.of(dev.kilncl.endtoend.other.Namesake.class, "fill")
        .over(N)
        .with(new long[N])
        .assertMatchesJava(backend);
  }
}
