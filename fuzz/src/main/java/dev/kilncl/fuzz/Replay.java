package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.RandomKernel;
import dev.kilncl.kernel.SubGroup;
import dev.kilncl.kernel.internal.Halt;
import dev.kilncl.kernel.internal.Lane;
import dev.kilncl.kernel.internal.WorkItems;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one group up to the first collective operation that not all of its work-items reach, and
 * keeps what each of them throws on the way. A device may report any of these.
 */
final class Replay {
  private final RandomKernel.Group group;
  private final int[] counts;
  private final int[] groupId;
  private final List<Item> items;
  private final Semaphore paused = new Semaphore(0);

  private Replay(RandomKernel.Group group, int[] counts, int[] groupId) {
    this.group = group;
    this.counts = counts;
    this.groupId = groupId;
    items = IntStream.range(0, group.items()).mapToObj(Item::new).toList();
  }

  static Replay of(
      Method kernel, Object[] arguments, RandomKernel.Group group, int[] counts, int[] groupId) {
    Replay replay = new Replay(group, counts, groupId);
    replay.items.forEach(item -> item.start(kernel, arguments));
    replay.run();
    return replay;
  }

  @Nullable Throwable thrown(int item) {
    return items.get(item).thrown;
  }

  /** Whether some work-item waits at an operation at which another is not. */
  boolean hasParted() {
    return items.stream().map(item -> item.place).distinct().count() > 1;
  }

  /**
   * Whether a work-item would go on, on a device, where the replay cannot follow. It waits for a
   * local array that only the first work-item can make, and that has faulted.
   */
  boolean isOpen(int item) {
    return items.get(item).awaitsArray() && items.get(0).thrown != null;
  }

  private void run() {
    List<Item> going = items;
    do {
      going.forEach(Item::takeTurn);
      for (int first = 0; first < items.size(); first += SubGroup.SIZE) {
        runAlone(items.subList(first, Math.min(first + SubGroup.SIZE, items.size())));
      }
      going = items.stream().filter(item -> !item.place.isEmpty()).toList();
      exchange(items);
    } while (goesOn(going));
    for (Item item : going) {
      item.exchanged = null;
      item.turn.release();
    }
  }

  private static void runAlone(List<Item> subGroup) {
    Item first = subGroup.get(0);
    while (first.isInSubGroup
        && !first.place.isEmpty()
        && subGroup.stream().allMatch(item -> item.place.equals(first.place))) {
      exchange(subGroup);
      subGroup.forEach(Item::takeTurn);
    }
  }

  private static void exchange(List<Item> team) {
    List<Object> given = team.stream().map(item -> item.given).toList();
    team.forEach(item -> item.exchanged = given);
  }

  /** Making a local array is no barrier on a device, so a fault does not stop the others there. */
  private boolean goesOn(List<Item> waiting) {
    Item first = items.get(0);
    return !first.place.isEmpty()
        && (first.given.getClass().isArray() ? waiting : items)
            .stream().allMatch(item -> item.place.equals(first.place));
  }

  /** A work-item, whose thread runs only while all others wait. */
  private final class Item implements Lane {
    private final int index;
    private final Semaphore turn = new Semaphore(0);

    /** The calls that lead to the operation at which it waits, or none if it has ended. */
    private List<Integer> place = List.of();

    private boolean isInSubGroup;
    private Object given = this;

    /** What its team gave at that operation, or null once the replay is over. */
    private @Nullable List<Object> exchanged;

    private @Nullable Throwable thrown;

    Item(int index) {
      this.index = index;
    }

    void start(Method kernel, Object[] arguments) {
      Object[] own = arguments.clone();
      own[0] = WorkItems.of(this);
      Thread thread = new Thread(() -> live(kernel, own), "fuzz-replay");
      thread.setDaemon(true);
      thread.start();
    }

    private void live(Method kernel, Object[] arguments) {
      turn.acquireUninterruptibly();
      Throwable end = Reflection.attempt(kernel, null, arguments).thrown();
      if (!(end instanceof Halt.Signal)) {
        thrown = end;
        place = List.of();
        paused.release();
      }
    }

    void takeTurn() {
      turn.release();
      paused.acquireUninterruptibly();
    }

    boolean awaitsArray() {
      return !place.isEmpty() && given instanceof Class;
    }

    @Override
    public List<Object> exchange(Object value, boolean inSubGroup) {
      given = value;
      isInSubGroup = inSubGroup;
      place =
          StackWalker.getInstance()
              .walk(
                  frames ->
                      frames
                          .filter(f -> f.getClassName().startsWith(RandomKernel.CLASS))
                          .map(StackWalker.StackFrame::getByteCodeIndex)
                          .toList());
      paused.release();
      turn.acquireUninterruptibly();
      List<Object> all = exchanged;
      if (all == null) {
        throw new Halt.Signal();
      }
      return all;
    }

    @Override
    public Object newArray(Class<?> element, int length) {
      Object array = Array.newInstance(element, length);
      if (element.isRecord()) {
        Arrays.fill((Object[]) array, Values.zero(element));
      }
      return array;
    }

    @Override
    public int index() {
      return index;
    }

    @Override
    public int localSize(int dimension) {
      return group.size(dimension);
    }

    @Override
    public int groupId(int dimension) {
      return groupId[dimension];
    }

    @Override
    public int groupCount(int dimension) {
      return counts[dimension];
    }
  }
}
