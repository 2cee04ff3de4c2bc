package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.kernel.SubGroup;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.kernel.internal.Halt;
import dev.kilncl.kernel.internal.Lane;
import dev.kilncl.kernel.internal.WorkItems;
import dev.kilncl.runtime.internal.backend.JvmBody;
import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.element.RecordType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that run one group after another. Work-items that cooperate have a thread each, and
 * take turns: each runs up to its next collective operation and wakes the next. A sub-group goes
 * through its own operations before the next one starts. So one runs at a time, in a fixed order,
 * and a debugger sees a quiet group. Others share one thread.
 */
final class GroupThreads {
  private static final String DISAGREEMENT =
      "Only some work-items of a group or sub-group reach a barrier or another collective operation";

  /**
   * Where a work-item is that has ended, and one at any operation of the group or of its sub-group
   * if they cannot differ.
   */
  private static final long AT_END = 0;

  private static final long WITH_GROUP = 1;
  private static final long WITH_SUB_GROUP = 2;

  private static final long[] NO_INDICES = {};
  private static final StackWalker STACK = StackWalker.getInstance();

  final List<Member> members = new ArrayList<>();

  private final GroupJob job;
  private final Group group;
  private final boolean comparesPlaces;
  private final int[] groupId = new int[Group.DIMENSIONS];
  private volatile int turn;
  private volatile boolean isOver;

  // Only the member whose turn it is uses these.
  private long number;
  private final Object[] given;
  private List<Object> exchanged = List.of();
  private List<Object> inSubGroup = List.of();
  private long firstPlace;
  private long subGroupPlace;
  private boolean firstIsAlone;

  GroupThreads(GroupJob job, int size) {
    this.job = job;
    group = job.group;
    Group.Cooperation cooperation = group.cooperation();
    comparesPlaces = cooperation != null && cooperation.isUnproved();
    given = new Object[size];
    for (int i = 0; i < size; i++) {
      members.add(new Member(i));
    }
  }

  private boolean startGroup() {
    number = job.claim();
    long rest = number;
    for (int d = 0; d < groupId.length; d++) {
      groupId[d] = (int) (rest % job.counts[d]);
      rest /= job.counts[d];
    }
    if (number < 0) {
      end();
    }
    return number >= 0;
  }

  private void end() {
    isOver = true;
    members.forEach(member -> LockSupport.unpark(member.thread));
  }

  /** Tells the call of a collective operation from all others. */
  private static long placeOfCall() {
    return STACK.walk(
            frames ->
                frames
                    .dropWhile(
                        frame ->
                            frame.getClassName().startsWith("dev.kilncl.runtime.")
                                || frame.getClassName().startsWith("dev.kilncl.kernel."))
                    .takeWhile(
                        frame -> !frame.getClassName().startsWith("dev.kilncl.runtime.launch."))
                    .mapToLong(StackWalker.StackFrame::getByteCodeIndex)
                    .reduce(1, (hash, index) -> hash * 0x9e3779b97f4a7c15L + index))
        | Long.MIN_VALUE;
  }

  /** One of the threads. */
  final class Member implements JvmBody.Runs, Lane {
    private final int seat;
    private final WorkItem item = WorkItems.of(this);
    private final Object[] arguments = job.arguments.values().clone();
    private volatile @Nullable Thread thread;
    private int index = -1;

    private Member(int seat) {
      this.seat = seat;
      arguments[0] = item;
    }

    @Override
    public boolean next() {
      if (members.size() == 1) {
        index = (index + 1) % group.items();
        return !isOver && (index > 0 || startGroup());
      } else if (index < 0) {
        index = seat;
        thread = Thread.currentThread();
      } else if (!isOver) {
        arrive(AT_END, this, false);
      }
      return awaitTurn() && (seat > 0 || startGroup());
    }

    @Override
    public List<Object> exchange(Object value, boolean isInSubGroup) {
      if (members.size() == 1) {
        return List.of(value);
      }
      long anywhere = isInSubGroup ? WITH_SUB_GROUP : WITH_GROUP;
      arrive(comparesPlaces ? placeOfCall() : anywhere, value, isInSubGroup);
      if (!awaitTurn() || job.failure.halt.isRaised()) {
        throw new Halt.Signal();
      } else if (firstIsAlone) {
        throw new IllegalStateException(DISAGREEMENT);
      }
      return isInSubGroup ? inSubGroup : exchanged;
    }

    /** A disagreement is thrown by a work-item that is at an operation, whose line it then has. */
    private void arrive(long place, Object value, boolean isInSubGroup) {
      int leader = seat - seat % SubGroup.SIZE;
      subGroupPlace = seat == leader ? place : subGroupPlace;
      firstPlace = seat == 0 ? place : firstPlace;
      boolean leavesLeader = place != subGroupPlace;
      firstIsAlone = leavesLeader || (!isInSubGroup && place != firstPlace);
      if (firstIsAlone && place != AT_END) {
        throw new IllegalStateException(DISAGREEMENT);
      }
      given[seat] = value;
      int next = seat + 1;
      if (firstIsAlone) {
        next = leavesLeader ? leader : 0;
      } else if (isInSubGroup && (next == given.length || next % SubGroup.SIZE == 0)) {
        inSubGroup = Arrays.asList(Arrays.copyOfRange(given, leader, next));
        next = leader;
      } else if (next == given.length) {
        exchanged = Arrays.asList(given.clone());
        next = 0;
      }
      turn = next;
      LockSupport.unpark(members.get(next).thread);
    }

    private boolean awaitTurn() {
      boolean interrupted = false;
      while (turn != seat && !isOver) {
        LockSupport.park(this);
        interrupted |= Thread.interrupted();
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      return !isOver;
    }

    @Override
    public void fail(Throwable thrown) {
      long[] ids = new long[index < 0 ? 0 : Group.DIMENSIONS];
      Arrays.setAll(ids, item::globalId);
      job.failure.note(number, thrown, ids);
      GroupThreads.this.end();
    }

    @Override
    public Object[] arguments() {
      return arguments;
    }

    @Override
    public long[] indices() {
      return NO_INDICES;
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
      return job.counts[dimension];
    }

    @Override
    public Object newArray(Class<?> element, int length) {
      Object array = java.lang.reflect.Array.newInstance(element, length);
      if (element.isRecord() && length > 0) {
        Arrays.fill((Object[]) array, RecordType.of(element).uncheckedZero());
      }
      return array;
    }
  }
}
