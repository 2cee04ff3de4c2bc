package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceLongs;
import java.util.Arrays;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Objects keep their identity, their class and their fields as on the JVM. */
@Tag("heavy")
final class ObjectTest {
  private static final int N = 200;

  private void check(Backend backend, String... kernels) {
    for (String kernel : kernels) {
      Call.of(this, kernel)
          .over(N)
          .with(Values.randomInts(N), new long[N])
          .assertMatchesJava(backend);
    }
  }

  static final class Vec {
    float x;
    float y;

    Vec(float x, float y) {
      this.x = x;
      this.y = y;
    }

    Vec add(Vec other) {
      x += other.x;
      y += other.y;
      return this;
    }

    Vec scaled(float by) {
      return new Vec(x * by, y * by);
    }

    long bits() {
      return 31L * Float.floatToIntBits(x) + Float.floatToIntBits(y);
    }
  }

  @Kernel
  static void mutates(@Index int i, int[] in, long[] out) {
    Vec sum = new Vec(i, in[i]);
    for (int k = 0; k < 5; k++) {
      sum.add(sum).add(new Vec(k, 1).scaled(0.5f));
    }
    out[i] = sum.bits();
  }

  @Kernel
  static void aliases(@Index int i, int[] in, long[] out) {
    Vec a = new Vec(1, 2);
    Vec b = new Vec(3, 4);
    Vec c = in[i] > 0 ? a : b;
    c.x = i;
    out[i] = a.bits() * 7 + b.bits() + (c == a ? 1 : 0) + (c != b ? 2 : 0);
  }

  @Kernel
  static void keepsEarlierRounds(@Index int i, int[] in, long[] out) {
    Vec before = new Vec(0, 1);
    Vec last = new Vec(1, in[i] & 7);
    for (int k = 0; k < 40 + i; k++) {
      Vec next = last.scaled(0.25f).add(before);
      if ((in[i] >> k & 1) == 0) {
        before = last;
      }
      last.y += 1;
      last = next;
    }
    out[i] = last.bits() ^ before.bits();
  }

  @OnEachBackend
  void fieldsChangeThroughEveryReference(Backend backend) {
    check(backend, "mutates", "aliases", "keepsEarlierRounds");
  }

  interface Named {
    int id();

    default int twice() {
      return 2 * id();
    }
  }

  abstract static class Animal implements Named {
    protected int legs = 4;
    private final int age;

    Animal(int age) {
      this.age = age + early();
    }

    abstract int early();

    int noise() {
      return age + legs;
    }
  }

  static class Dog extends Animal {
    private int tricks = 3;

    Dog(int age) {
      super(age);
    }

    @Override
    int early() {
      return tricks;
    }

    @Override
    public int id() {
      return tricks++;
    }
  }

  static final class Bird extends Dog {
    Bird() {
      super(1);
      legs = 2;
    }

    @Override
    int noise() {
      return 100 * super.noise();
    }

    @Override
    public int twice() {
      return super.twice() + 1;
    }
  }

  @Kernel
  static void inherits(@Index int i, int[] in, long[] out) {
    Animal animal = in[i] % 3 == 0 ? new Bird() : new Dog(i);
    out[i] =
        animal.noise() * 1000L
            + animal.twice() * 10
            + animal.id()
            + (animal instanceof Bird bird ? bird.legs : -1);
  }

  static final class Counter {
    private int total;

    final class Step {
      private final int by;

      Step(int by) {
        this.by = by;
      }

      void take() {
        total += by;
      }
    }
  }

  @Kernel
  static void nests(@Index int i, int[] in, long[] out) {
    Counter counter = new Counter();
    Counter.Step small = counter.new Step(1);
    Counter.Step large = counter.new Step(in[i]);
    IntSupplier ticket =
        new IntSupplier() {
          private int next = i;

          @Override
          public int getAsInt() {
            return next++;
          }
        };
    for (int k = 0; k < 6; k++) {
      (ticket.getAsInt() % 3 == 0 ? small : large).take();
    }
    out[i] = counter.total + ticket.getAsInt();
  }

  @OnEachBackend
  void classesInheritAndNest(Backend backend) {
    check(backend, "inherits", "nests");
  }

  sealed interface Shape permits Circle, Box, Dot {}

  record Circle(float radius) implements Shape {}

  record Box(int width, long height) implements Shape {}

  enum Dot implements Shape {
    SMALL,
    LARGE
  }

  static Shape shape(int seed) {
    return switch (seed & 3) {
      case 0 -> new Circle(seed >> 2 & 1);
      case 1, 2 -> new Box(seed >> 2 & 1, seed >> 3 & 1);
      default -> seed < 0 ? Dot.SMALL : Dot.LARGE;
    };
  }

  @Kernel
  static void matches(@Index int i, int[] in, long[] out) {
    Shape shape = shape(in[i]);
    if (shape instanceof Circle circle && circle.radius() > 0) {
      out[i] = circle.hashCode();
    } else if (shape instanceof Box box) {
      out[i] = box.height() + 10L * box.hashCode();
    } else {
      out[i] = shape == Dot.SMALL ? -1 : -2;
    }
    out[i] += shape.equals(shape(i)) ? 1L << 40 : 0;
  }

  @Kernel
  static void reshapes(@Index int i, Shape[] shapes, Shape[] out) {
    Shape own = shapes[i];
    if (own instanceof Box box && box.width() > 0) {
      shapes[i] = new Circle(box.height());
    }
    if (i % 5 != 0) {
      out[i] = own == Dot.SMALL ? new Box(i, -i) : shape(i).equals(own) ? Dot.LARGE : own;
    }
  }

  @OnEachBackend
  void arraysOfASealedTypeAreParameters(Backend backend) {
    Shape[] shapes =
        Arrays.stream(Values.randomInts(N)).mapToObj(ObjectTest::shape).toArray(Shape[]::new);
    Call.of(this, "reshapes").over(N).with(shapes, new Shape[N]).assertMatchesJava(backend);
    shapes[7] = null;
    Call call = Call.of(this, "reshapes").over(N).with(shapes, new Shape[N]);
    assertThat(assertThrows(NullPointerException.class, () -> call.onJavaArrays(backend)))
        .hasMessageThat()
        .contains("shapes[7] is null");
  }

  @Kernel
  static void measures(@Index int i, Shape[] shapes, long[] out) {
    out[i] = shapes[i] instanceof Box box ? box.height() : -1;
  }

  @OnEachBackend
  void theyCanStandBesideDeviceArrays(Backend backend) {
    try (DeviceLongs out = backend.context().upload(new long[2])) {
      ObjectTestLauncher launcher = ObjectTestLauncher.on(backend.context());
      launcher.measures(2, new Shape[] {Dot.SMALL, new Box(1, 7)}, out);
      assertThat(out.download()).isEqualTo(new long[] {-1, 7});
      launcher.measures(1, new Box[] {new Box(1, 5)}, out);
      assertThat(out.download()).isEqualTo(new long[] {5, 7});
      assertThrows(
          ArrayIndexOutOfBoundsException.class,
          () -> launcher.measures(2, new Shape[] {Dot.SMALL}, out));
    }
  }

  @Kernel
  static void choosesLambdas(@Index int i, int[] in, long[] out) {
    int k = in[i];
    IntUnaryOperator[] steps = {n -> n + k, Math::abs, n -> n * i};
    IntUnaryOperator f = i % 2 == 0 ? steps[i % 3] : steps[0].andThen(steps[2]);
    for (int round = 0; round < i % 7; round++) {
      f = f.compose(steps[round % 3]);
      if (round == 0) {
        break;
      }
    }
    out[i] = f.applyAsInt(i - 50);
  }

  static <T extends Comparable<T>> T larger(T a, T b) {
    return a.compareTo(b) > 0 ? a : b;
  }

  @Kernel
  static void boxes(@Index int i, int[] in, long[] out) {
    Integer best = null;
    for (int k = 0; k < i % 4; k++) {
      best = best == null ? Integer.valueOf(in[k]) : larger(best, in[k] + i);
    }
    Object any = i % 2 == 0 ? (Object) (long) i : (Object) (i / 4.0);
    out[i] =
        (best == null ? -1 : best)
            + ((Number) any).longValue()
            + any.hashCode()
            + (any.equals(4L) ? 9 : 0);
  }

  @OnEachBackend
  void aVariableHoldsSeveralClasses(Backend backend) {
    check(backend, "matches", "choosesLambdas", "boxes");
  }

  enum Planet implements IntUnaryOperator {
    NEAR(3, 0.5),
    FAR(40, 1e10) {
      @Override
      public int applyAsInt(int days) {
        return -days;
      }
    },
    LOST(0, -1);

    private final int moons;
    private final double mass;

    Planet(int moons, double mass) {
      this.moons = moons;
      this.mass = mass;
    }

    @Override
    public int applyAsInt(int days) {
      return days * moons;
    }
  }

  @Kernel
  static void usesEnums(@Index int i, int[] in, long[] out) {
    Planet own = Planet.values()[i % 3];
    for (Planet planet : Planet.values()) {
      out[i] =
          3 * out[i] + planet.applyAsInt(in[i]) + own.compareTo(planet) + (long) (own.mass * 4);
    }
  }

  @OnEachBackend
  void enumsHaveFieldsAndBodies(Backend backend) {
    check(backend, "usesEnums");
  }

  static final class Node {
    private final int key;
    private Node left;
    private Node right;

    Node(int key) {
      this.key = key;
    }
  }

  record Link(int value, Link next) {}

  @Kernel
  static void linksAList(@Index int i, int[] in, long[] out) {
    Link list = null;
    for (int k = 0; k < 3000; k++) {
      list = new Link(in[(i + k) % N], k % 50 == i % 50 ? null : list);
    }
    for (Link link = list; link != null; link = link.next()) {
      out[i] = 31 * out[i] + link.value();
    }
  }

  static Node insert(Node node, int key) {
    if (node == null) {
      return new Node(key);
    } else if (key < node.key) {
      node.left = insert(node.left, key);
    } else {
      node.right = insert(node.right, key);
    }
    return node;
  }

  static long walk(Node node, long sum) {
    return node == null ? sum : walk(node.right, 31 * walk(node.left, sum) + node.key);
  }

  @Kernel
  static void growsATree(@Index int i, int[] in, long[] out) {
    Node root = null;
    for (int k = 0; k < 30; k++) {
      root = insert(root, in[(i + 7 * k) % N]);
    }
    out[i] = walk(root, i);
  }

  @Kernel
  static void keepsObjectsInArrays(@Index int i, int[] in, long[] out) {
    Vec[] some = new Vec[6];
    for (int k = 0; k < 50; k++) {
      int at = (in[i] >>> k % 28 & 7) % 6;
      some[at] =
          some[k % 6] == null ? new Vec(k, i) : k % 3 == 0 ? some[k % 6] : some[k % 6].scaled(2);
      some[at].x++;
    }
    for (Vec each : some) {
      out[i] = 31 * out[i] + (each == null ? 0 : each.bits());
    }
  }

  @Kernel
  static void queues(@Index int i, int[] in, long[] out) {
    Node head = new Node(in[i]);
    Node tail = head;
    for (int k = 0; k < 3000; k++) {
      tail.right = new Node(k + head.key);
      tail = tail.right;
      head = k < i % 9 ? head : head.right;
    }
    out[i] = head.key;
  }

  static long listsOnTheWayBack(int depth) {
    if (depth == 0) {
      return 0;
    }
    long below = listsOnTheWayBack(depth - 1);
    Link list = null;
    for (int k = 0; k < 100; k++) {
      list = new Link(k + depth, list);
    }
    return below + listsOnTheWayBack(0) + list.value();
  }

  @Kernel
  static void returns(@Index int i, int[] in, long[] out) {
    out[i] = listsOnTheWayBack(in[i] & 31);
  }

  @OnEachBackend
  void whatNothingReachesTakesNoRoom(Backend backend) {
    check(backend, "queues", "returns");
  }

  @OnEachBackend
  void objectsHoldEachOther(Backend backend) {
    check(backend, "linksAList", "growsATree", "keepsObjectsInArrays");
  }

  @Kernel
  static void hoards(@Index int i, int[] in, long[] out) {
    Link list = null;
    for (int k = 0; k < in[i]; k++) {
      list = new Link(k, list);
    }
    for (; list != null; list = list.next()) {
      out[i] += list.value();
    }
  }

  @Test
  void tooManyLiveObjectsAreAnOutOfMemoryError() {
    Call call = Call.of(this, "hoards").over(1).with(new int[] {1_000_000}, new long[1]);
    OutOfMemoryError error =
        assertThrows(OutOfMemoryError.class, () -> call.onJavaArrays(Backend.OPENCL));
    assertThat(error).hasMessageThat().contains("A work-item has no room for more objects");
    Call.of(this, "hoards")
        .over(1)
        .with(new int[] {500}, new long[1])
        .assertMatchesJava(Backend.OPENCL);
  }
}
