package dev.kilncl.processor.structure;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides where in the nest of statements each block goes: under its immediate dominator, or after
 * a loop that it leaves. Either way all jumps to it come from inside what it follows.
 */
final class Regions {
  /** A block and its place. */
  static final class Region {
    final BasicBlock block;
    final int rank;

    /** But for the jumps back to a loop's header. */
    final List<Region> predecessors = new ArrayList<>();

    /** The blocks that go under this one, in order. */
    final List<Region> children = new ArrayList<>();

    /** The loop that starts here. */
    @Nullable Loop heads;

    /** The greatest position of any code under this block. */
    int end;

    /** Whether any code under this block jumps to a place that other code also gets to. */
    boolean rejoins;

    private Region dominator = this;
    private Region parent = this;
    private @Nullable Loop loop;

    Region(BasicBlock block, int rank) {
      this.block = block;
      this.rank = rank;
      this.end = block.end;
    }

    boolean dominates(Region other) {
      while (other.rank > rank) {
        other = other.dominator;
      }
      return other == this;
    }

    boolean isIn(Loop outer) {
      Loop at = loop;
      while (at != null && at != outer) {
        at = at.outer;
      }
      return at != null;
    }
  }

  /** A natural loop, and the code between its blocks that leaves it, as before a {@code break}. */
  static final class Loop {
    /** The blocks that come after it, in order. */
    final List<Region> followers = new ArrayList<>();

    private final Region header;
    private final List<Region> latches = new ArrayList<>();
    private final BitSet cycle = new BitSet();
    private int start;
    private int end;
    private @Nullable Loop outer;

    Loop(Region header) {
      this.header = header;
    }
  }

  private final Map<BasicBlock, Region> regions = new HashMap<>();
  private final List<Region> order = new ArrayList<>();

  Regions(BasicBlock entry) {
    for (BasicBlock block : entry.reachable()) {
      Region region = new Region(block, order.size());
      regions.put(block, region);
      order.add(region);
    }
    for (Region region : order) {
      link(region);
    }
    for (Region region : order) {
      place(region);
    }
    for (int rank = order.size() - 1; rank > 0; rank--) {
      Region region = order.get(rank);
      for (BasicBlock successor : region.block.successors()) {
        region.rejoins |= of(successor).parent != region || of(successor).predecessors.size() > 1;
      }
      region.parent.rejoins |= region.rejoins;
      region.parent.end = Math.max(region.parent.end, region.end);
    }
  }

  Region entry() {
    return order.get(0);
  }

  Region of(BasicBlock block) {
    return requireNonNull(regions.get(block));
  }

  /** Finds a block's dominator, now that its predecessors are known, and follows its edges. */
  private void link(Region region) {
    // From the last, which in a chain of tests is the deepest, so the chain is walked only once.
    for (int i = region.predecessors.size() - 1; i >= 0; i--) {
      Region predecessor = region.predecessors.get(i);
      region.dominator =
          i == region.predecessors.size() - 1 ? predecessor : common(region.dominator, predecessor);
    }
    for (BasicBlock block : region.block.successors()) {
      Region successor = of(block);
      if (successor.rank > region.rank) {
        successor.predecessors.add(region);
      } else if (successor.dominates(region)) {
        successor.heads = successor.heads == null ? new Loop(successor) : successor.heads;
        successor.heads.latches.add(region);
      } else {
        throw new Refusal(
            Code.UNSUPPORTED, "This loop has two ways in, as no Java loop has", block.exitLine);
      }
    }
  }

  private static Region common(Region a, Region b) {
    while (a != b) {
      if (a.rank > b.rank) {
        a = a.dominator;
      } else {
        b = b.dominator;
      }
    }
    return a;
  }

  private void place(Region region) {
    if (region.rank > 0) {
      Loop left = null;
      Loop loop = region.dominator.loop;
      while (loop != null && !belongs(region, loop)) {
        left = loop;
        loop = loop.outer;
      }
      region.loop = loop;
      region.parent = left == null ? region.dominator : left.header;
      (left == null ? region.dominator.children : left.followers).add(region);
    }
    Loop own = region.heads;
    if (own != null) {
      own.outer = region.loop;
      region.loop = own;
      measure(own);
    }
  }

  private static boolean belongs(Region region, Loop loop) {
    if (loop.cycle.get(region.rank)) {
      return true;
    }
    for (Region predecessor : region.predecessors) {
      if (!predecessor.isIn(loop)) {
        return false;
      }
    }
    return loop.start <= region.block.start && region.block.start <= loop.end;
  }

  /** Finds the blocks from which a loop goes round, and the stretch of code that it takes. */
  private void measure(Loop loop) {
    loop.cycle.set(loop.header.rank);
    loop.start = loop.header.block.start;
    loop.end = loop.header.block.end;
    Deque<Region> pending = new ArrayDeque<>(loop.latches);
    while (!pending.isEmpty()) {
      Region region = pending.remove();
      if (!loop.cycle.get(region.rank)) {
        loop.cycle.set(region.rank);
        loop.start = Math.min(loop.start, region.block.start);
        loop.end = Math.max(loop.end, region.block.end);
        pending.addAll(region.predecessors);
        pending.addAll(region.heads == null ? List.of() : region.heads.latches);
      }
    }
    if (loop.header.block.exit instanceof BasicBlock.Branch test) {
      // A body that ends with "return" or "break" goes on past its last jump back.
      loop.end = Math.max(loop.end, test.whenFalse().start - 1);
    }
  }
}
