package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.Model.Range;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.function.Executable;

/**
 * One thread that calls the API at random, and checks each answer against a {@link Model}. It
 * shares the context, a queue and the memory of one array with others, but no elements, so its
 * calls and their answers depend on its seed alone.
 */
final class RandomUser {
  private static final int MOST_ARRAYS = 12;

  /** Fewer than one exception can carry. */
  private static final int MOST_FAULTS = 8;

  private enum Action {
    ALLOCATE,
    SLICE,
    RETAIN,
    CLOSE,
    UPLOAD,
    DOWNLOAD,
    GET,
    SET,
    FILL,
    COPY,
    LAUNCH,
    LAUNCH_ON_JAVA_ARRAYS,
    REDUCE,
    FAULT,
    FINISH,
    REPLACE_QUEUE
  }

  private record Held(DeviceInts array, Range range) {
    Held slice(int from, int to) {
      return new Held(array.slice(from, to), range.slice(from, to));
    }
  }

  private final Random random;
  private final DeviceContext context;
  private final DeviceQueue sharedQueue;
  private final Model model = new Model();
  private final List<Held> arrays = new ArrayList<>();
  private DeviceQueue ownQueue;

  /** Takes over a handle to the context, and one to an array of zeros. */
  RandomUser(long seed, DeviceContext context, DeviceQueue sharedQueue, DeviceInts zeros) {
    random = new Random(seed);
    this.context = context;
    this.sharedQueue = sharedQueue;
    ownQueue = context.newQueue();
    arrays.add(new Held(zeros, new Range(new int[zeros.length()])));
  }

  /** Makes so many calls, checks all that is left, and closes its handles. */
  void run(int steps) {
    for (int step = 0; step < steps; step++) {
      Action action = Action.values()[random.nextInt(Action.values().length)];
      try {
        act(action, anyArray());
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("Step " + step + ", " + action + ", failed", e);
      }
    }
    passes(model.finish(null), context::finish);
    for (Held held : arrays) {
      assertHolds(held.range(), held.array().download());
      held.array().close();
    }
    ownQueue.close();
    context.close();
  }

  private void act(Action action, Held held) {
    int length = held.range().length;
    int from = random.nextInt(length);
    int to = from + 1 + random.nextInt(length - from);
    int value = random.nextInt(1000);
    switch (action) {
      case ALLOCATE -> allocate();
      case SLICE -> keep(held.slice(from, to));
      case RETAIN -> keep(new Held(held.array().retain(), held.range()));
      case CLOSE -> {
        allocate();
        close(held);
      }
      case UPLOAD -> upload(held, from, to);
      case DOWNLOAD -> download(held, from, to);
      case GET -> {
        int[] one = new int[1];
        if (passes(model.read(held.range()), () -> one[0] = held.array().get(from))) {
          assertHolds(held.range().slice(from, from + 1), one);
        }
      }
      case SET -> {
        held.array().set(from, value);
        held.range().slice(from, from + 1).set(i -> value);
      }
      case FILL -> {
        held.array().fill(value);
        held.range().set(i -> value);
      }
      case COPY -> withEqualSlices(held, anyArray(), this::copy);
      case LAUNCH -> withEqualSlices(held, anyArray(), this::launch);
      case LAUNCH_ON_JAVA_ARRAYS -> launchOnJavaArrays();
      case REDUCE -> reduce(held);
      case FAULT -> fault(held);
      case FINISH -> finish();
      case REPLACE_QUEUE -> replaceQueue();
    }
  }

  private void allocate() {
    // Small transfers, large ones, and those of several chunks take different ways.
    int size = random.nextInt(300);
    int length = (size == 0 ? 1 << 20 : size < 30 ? 1 << 14 : 1) + random.nextInt(500);
    boolean zeros = random.nextBoolean();
    int[] values = zeros ? new int[length] : values(length);
    keep(new Held(zeros ? context.ints(length) : context.upload(values), new Range(values)));
  }

  private void keep(Held held) {
    arrays.add(held);
    if (arrays.size() > MOST_ARRAYS) {
      close(anyArray());
    }
  }

  private void close(Held held) {
    arrays.remove(held);
    DeviceInts array = held.array();
    array.close();
    List<Executable> uses =
        List.of(
            array::download,
            array::retain,
            () -> array.set(0, 1),
            () -> array.fill(1),
            () -> array.copyFrom(array),
            () -> new FixtureLauncher(context).increment(1, array, array));
    assertThrows(IllegalStateException.class, uses.get(random.nextInt(uses.size())));
    array.close();
  }

  private void upload(Held held, int from, int to) {
    int[] values = values(held.range().length + 1);
    if (random.nextBoolean()) {
      held.array().upload(from, values, 1, to - from);
      held.range().slice(from, to).set(i -> values[i + 1]);
    } else {
      IntBuffer buffer = buffer(values.length).put(values).position(1);
      held.array().upload(buffer);
      assertThat(buffer.remaining()).isEqualTo(0);
      held.range().set(i -> values[i + 1]);
      buffer.put(1, -1);
    }
    // The source is the caller's again.
    Arrays.fill(values, -1);
  }

  private void download(Held held, int from, int to) {
    int faults = model.read(held.range());
    int[] values = new int[held.range().length];
    if (random.nextBoolean()) {
      if (passes(faults, () -> held.array().download(from, values, from, to - from))) {
        assertHolds(held.range().slice(from, to), Arrays.copyOfRange(values, from, to));
      }
    } else {
      IntBuffer buffer = buffer(values.length + 1).position(1);
      if (passes(faults, () -> held.array().download(buffer))) {
        buffer.get(1, values);
        assertHolds(held.range(), values);
      }
    }
  }

  /** The slices are closed while their command may still be queued. */
  private void withEqualSlices(Held first, Held second, BiConsumer<Held, Held> command) {
    int length = Math.min(first.range().length, second.range().length);
    length = random.nextBoolean() ? length : 1 + random.nextInt(length);
    Held in = anySlice(first, length);
    Held out = anySlice(second, length);
    command.accept(in, out);
    in.array().close();
    out.array().close();
  }

  private void copy(Held in, Held out) {
    out.array().copyFrom(in.array());
    model.compute(in.range(), out.range(), value -> value);
  }

  private void launch(Held in, Held out) {
    Held source = in.range().overlapsInPart(out.range()) ? out : in;
    launcher(anyQueue()).increment(out.range().length, source.array(), out.array());
    model.compute(source.range(), out.range(), value -> value + 1);
  }

  private void launchOnJavaArrays() {
    int[] in = values(1 + random.nextInt(500));
    int[] out = new int[in.length];
    boolean faults = random.nextInt(4) == 0;
    in[random.nextInt(in.length)] = faults ? 0 : 1;
    FixtureLauncher kernels = launcher(anyQueue());
    if (passes(faults ? 1 : 0, () -> kernels.divide(in.length, in, out))) {
      assertThat(out).isEqualTo(Arrays.stream(in).map(value -> 100 / value).toArray());
    }
  }

  private void reduce(Held held) {
    long[] values = held.range().values();
    long[] sum = new long[1];
    FixtureLauncher kernels = launcher(anyQueue());
    if (passes(model.read(held.range()), () -> sum[0] = kernels.sum(values.length, held.array()))
        && Arrays.stream(values).noneMatch(value -> value == Model.UNKNOWN)) {
      assertThat(sum[0]).isEqualTo(Arrays.stream(values).sum());
    }
  }

  /** Launches a kernel that can fault, and sometimes does. */
  private void fault(Held held) {
    int[] divisors = values(1 + random.nextInt(Math.min(held.range().length, 500)));
    boolean faults = random.nextBoolean() && model.unseenFaults() < MOST_FAULTS;
    divisors[random.nextInt(divisors.length)] = faults ? 0 : 1;
    Held out = anySlice(held, divisors.length);
    Object queue = anyQueue();
    try (DeviceInts in = context.upload(divisors);
        DeviceInts target = out.array()) {
      launcher(queue).divide(divisors.length, in, target);
    }
    if (faults) {
      model.fault(queue, out.range());
    } else {
      out.range().set(i -> 100 / divisors[i]);
    }
  }

  private void finish() {
    if (!(anyQueue() instanceof DeviceQueue queue)) {
      passes(model.finish(null), context::finish);
      return;
    }
    List<Runnable> ways =
        List.of(
            queue::finish,
            () -> queue.finish(Duration.ofMinutes(5)),
            () -> queue.finishAsync().join());
    passes(model.finish(queue), ways.get(random.nextInt(ways.size())));
  }

  private void replaceQueue() {
    FixtureLauncher kernels = new FixtureLauncher(ownQueue);
    ownQueue.close();
    assertThrows(IllegalStateException.class, ownQueue::finish);
    assertThrows(IllegalStateException.class, () -> kernels.series(1));
    ownQueue = context.newQueue();
  }

  /** Asserts that a call throws so many faults, and returns whether that is none. */
  private static boolean passes(int faults, Runnable call) {
    int thrown = 0;
    try {
      call.run();
    } catch (ArithmeticException | CompletionException e) {
      Throwable fault = e instanceof CompletionException ? e.getCause() : e;
      assertThat(fault).isInstanceOf(ArithmeticException.class);
      thrown =
          1
              + (int)
                  Arrays.stream(fault.getSuppressed()).filter(fault.getClass()::isInstance).count();
    }
    assertWithMessage("faults thrown").that(thrown).isEqualTo(faults);
    return faults == 0;
  }

  private static void assertHolds(Range range, int[] actual) {
    long[] expected = range.values();
    for (int i = 0; i < expected.length; i++) {
      if (expected[i] != Model.UNKNOWN && expected[i] != actual[i]) {
        assertWithMessage("element %s", i).that(actual[i]).isEqualTo((int) expected[i]);
      }
    }
  }

  private Held anyArray() {
    return arrays.get(random.nextInt(arrays.size()));
  }

  private Held anySlice(Held held, int length) {
    int from = random.nextInt(held.range().length - length + 1);
    return held.slice(from, from + length);
  }

  /** Returns a queue, or the context for its own. */
  private Object anyQueue() {
    return List.<Object>of(context, sharedQueue, ownQueue).get(random.nextInt(3));
  }

  private FixtureLauncher launcher(Object queue) {
    return queue instanceof DeviceQueue own
        ? new FixtureLauncher(own)
        : new FixtureLauncher(context);
  }

  /** Returns positive values. */
  private int[] values(int length) {
    int first = random.nextInt(1000);
    int[] values = new int[length];
    Arrays.setAll(values, i -> 1 + (first + i) % 9973);
    return values;
  }

  private IntBuffer buffer(int length) {
    if (random.nextBoolean()) {
      return IntBuffer.allocate(length);
    }
    return ByteBuffer.allocateDirect(length * Integer.BYTES)
        .order(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
        .asIntBuffer();
  }
}
