package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceRecords;
import java.util.Arrays;
import java.util.stream.IntStream;

class RecordTest {
  private static final int N = 333;
  private static final Vec UP = new Vec(-0f, 1);
  private static final Ray AXIS = new Ray(new Vec(2), UP);

  record Vec(float x, float y) {
    static final Vec ONE = new Vec(1, 1);

    Vec(float both) {
      this(both, both);
    }

    static Vec of(int k) {
      return new Vec(k, -k);
    }

    Vec plus(Vec other) {
      return new Vec(x + other.x, this.y + other.y());
    }

    Vec times(float factor) {
      return new Vec(x * factor, y * factor);
    }

    Vec larger(Vec other) {
      return norm() > other.norm() ? this : other;
    }

    private float norm() {
      return x * x + y * y;
    }
  }

  record Ray(Vec origin, Vec direction) {
    Vec at(float t) {
      return origin.plus(direction.times(t));
    }
  }

  record Span(int low, int high) {
    Span {
      if (low > high) {
        int swap = low;
        low = high;
        high = swap;
      }
    }
  }

  record Level(int value, boolean odd) {
    Level(int value, boolean odd) {
      this.odd = (value & 1) != 0;
      this.value = value & 0xff;
    }

    @Override
    public int value() {
      return value + 1000;
    }
  }

  record Tail(long wide, byte narrow) {}

  record Padded(byte a, double b, boolean c, Tail d, char e, int f, short g, float h, byte i) {}

  record Three(byte a, boolean b, byte c) {}

  record Pair<A, B>(A first, B second) {
    Pair<B, A> swapped() {
      return new Pair<>(second, first);
    }
  }

  record Nothing() {
    int answer() {
      return 42;
    }
  }

  private static Vec[] vecs() {
    float[] values = Values.randomFloats(2 * N);
    return IntStream.range(0, N)
        .mapToObj(i -> new Vec(values[i], values[N + i]))
        .toArray(Vec[]::new);
  }

  @Kernel
  static void trace(@Index int i, Ray ray, Vec[] in, Ray[] out) {
    Vec before = in[i];
    Vec moved = before;
    for (int k = 0; k < i % 4; k++) {
      moved = new Vec(moved.y(), moved.x()).plus(ray.at(k));
    }
    ray = new Ray(ray.direction(), ray.origin());
    in[i] = moved.larger(Vec.of(i)).plus(Vec.ONE);
    out[i] =
        i % 7 == 0
            ? AXIS
            : new Ray(before.plus(ray.origin()), i % 2 == 0 ? UP : moved.plus(moved = UP));
  }

  @OnEachBackend
  void recordsAreValues(Backend backend) {
    Ray[] out = new Ray[N];
    Arrays.fill(out, AXIS);
    Call.of(this, "trace")
        .over(N)
        .with(new Ray(new Vec(0.1f, 3), new Vec(-7, 0.3f)), vecs(), out)
        .assertMatchesJava(backend);
  }

  @Kernel
  static void construct(@Index int i, int[] in, Span[] spans, Level[] levels, int[] out) {
    int k = in[i];
    spans[i] = new Span(k++, k *= 3);
    levels[i] = new Level(k, false);
    var pair = new Pair<>(spans[i], new Pair<>(levels[i], new Nothing())).swapped();
    record Local(int twice) {}
    Level level = pair.first().first();
    out[i] =
        new Local(2 * pair.second().low()).twice()
            + level.value() * 3
            + level.value
            + pair.first().second().answer();
  }

  @OnEachBackend
  void everyFormOfConstructorAndAccessorRuns(Backend backend) {
    Span[] spans = new Span[N];
    Level[] levels = new Level[N];
    Arrays.fill(spans, new Span(0, 0));
    Arrays.fill(levels, new Level(0, false));
    Call.of(this, "construct")
        .over(N)
        .with(Values.randomInts(N), spans, levels, new int[N])
        .assertMatchesJava(backend);
  }

  private static Padded padded(int k) {
    return new Padded(
        (byte) k,
        k / 7.0,
        k > 0,
        new Tail(k * 0x1_0000_0001L, (byte) (k >> 8)),
        (char) k,
        ~k,
        (short) (k >> 3),
        k / 3f,
        (byte) (k >> 16));
  }

  @Kernel
  static void repack(@Index int i, byte before, Padded p, Three t, Padded[] wide, Three[] narrow) {
    Padded q = wide[i];
    Three u = narrow[i];
    wide[i] =
        new Padded(
            q.i(),
            q.b() + p.b(),
            q.c() ^ p.c(),
            new Tail(q.d().wide() - p.d().wide(), q.a()),
            (char) (q.e() + p.e()),
            q.f() + p.g() + q.e(),
            (short) (q.g() + p.f()),
            q.h() * p.h(),
            (byte) (q.d().narrow() + p.d().narrow() + p.a() * p.i()));
    narrow[i] = new Three((byte) (u.c() + t.a()), u.b() != t.b(), (byte) (u.a() + t.c() * before));
  }

  @OnEachBackend
  void paddingAgreesBetweenHostAndDevice(Backend backend) {
    int[] seeds = Values.randomInts(N);
    Padded[] wide = Arrays.stream(seeds).mapToObj(RecordTest::padded).toArray(Padded[]::new);
    Three[] narrow =
        Arrays.stream(seeds)
            .mapToObj(k -> new Three((byte) k, k < 0, (byte) (k >> 9)))
            .toArray(Three[]::new);
    Call.of(this, "repack")
        .over(N)
        .with((byte) -3, padded(0x7654_fedc), new Three((byte) -9, true, (byte) 5), wide, narrow)
        .assertMatchesJava(backend);
  }

  @Kernel
  static void fillSome(@Index int i, int step, Vec[] out) {
    if (i % step == 0) {
      out[i] = Vec.of(i);
    }
  }

  @OnEachBackend
  void anArrayThatIsOnlyWrittenMayHoldNulls(Backend backend) {
    for (int step = 1; step <= 3; step++) {
      Vec[] out = new Vec[N + 1];
      out[1] = UP;
      Call call = Call.of(this, "fillSome").over(N).with(step, out);
      assertThat((Vec[]) call.onJavaArrays(backend).arguments().get(1))
          .isEqualTo(call.inLoop().arguments().get(1));
    }
  }

  @OnEachBackend
  void anyOtherNullIsRefusedByName(Backend backend) {
    var kernels = RecordTestLauncher.on(backend.context());
    Vec[] holed = vecs();
    holed[17] = null;
    assertThat(
            assertThrows(
                NullPointerException.class, () -> kernels.trace(N, AXIS, holed, new Ray[N])))
        .hasMessageThat()
        .contains("in[17]");
    assertThat(
            assertThrows(
                NullPointerException.class,
                () -> kernels.trace(N, new Ray(UP, null), vecs(), new Ray[N])))
        .hasMessageThat()
        .contains("ray.direction");
  }

  @OnEachBackend
  void aRecordArrayIsBoundsChecked(Backend backend) {
    Call.of(this, "fillSome").over(N + 1).with(1, vecs()).assertFaultsLikeJava(backend);
  }

  @OnEachBackend
  void deviceRecordsAreZeroedAndCanBeSliced(Backend backend) {
    try (DeviceRecords<Vec> all = backend.context().records(Vec.class, 6);
        DeviceRecords<Vec> middle = all.slice(1, 5)) {
      all.set(2, UP);
      RecordTestLauncher.on(backend.context()).fillSome(4, 3, middle);
      assertThat(middle.get(3)).isEqualTo(Vec.of(3));
      Vec zero = new Vec(0);
      assertThat(all.download()).isEqualTo(new Vec[] {zero, Vec.of(0), UP, zero, Vec.of(3), zero});
    }
  }
}
