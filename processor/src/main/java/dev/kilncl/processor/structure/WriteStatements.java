package dev.kilncl.processor.structure;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.structure.BasicBlock.Branch;
import dev.kilncl.processor.structure.BasicBlock.Jump;
import dev.kilncl.processor.structure.BasicBlock.Select;
import dev.kilncl.processor.structure.Regions.Region;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes placed blocks as statements. Every loop is endless, and is left by jumps.
 *
 * <p>Each method adds to {@code out}, is told which block runs {@code next} if control falls off
 * the end of that, and returns whether it may.
 */
final class WriteStatements {
  /** Code that is written once it is known what follows it. */
  private interface Part {
    boolean write(@Nullable Region next, List<Stmt> out);
  }

  /** A jump that gets to some block from where statements are being written. */
  private static final class Way {
    final Stmt jump;
    boolean isUsed;

    Way(Stmt jump) {
      this.jump = jump;
    }
  }

  /** Past this many {@code if}s, a test that skips the rest jumps in place of nesting it. */
  private static final int MAX_NESTED_GUARDS = 8;

  private final Regions regions;
  private final Locals locals;
  private final Map<Region, Way> ways = new HashMap<>();
  private int depth;

  private WriteStatements(Regions regions, Locals locals) {
    this.regions = regions;
    this.locals = locals;
  }

  static List<Stmt> run(Regions regions, Locals locals) {
    List<Stmt> out = new ArrayList<>();
    new WriteStatements(regions, locals).region(regions.entry(), null, out);
    int last = out.size() - 1;
    return last > 0 && out.get(last) instanceof Stmt.Return leave && leave.value() == null
        ? out.subList(0, last - 1)
        : out;
  }

  private boolean region(Region region, @Nullable Region next, List<Stmt> out) {
    Regions.Loop loop = region.heads;
    return loop == null
        ? block(region, next, out)
        : followed((after, inner) -> loop(region, loop, after, inner), loop.followers, next, out);
  }

  private boolean block(Region region, @Nullable Region next, List<Stmt> out) {
    BasicBlock block = region.block;
    for (BasicBlock.Step step : block.steps) {
      out.add(new Stmt.Line(step.line()));
      out.add(step.statement());
    }
    List<Region> cases = block.exit instanceof Select select ? cases(region, select) : List.of();
    List<Region> followers = new ArrayList<>();
    for (Region child : region.children) {
      if (block.exit instanceof Select || child.predecessors.size() > 1) {
        followers.add(child);
      }
    }
    followers.removeAll(new HashSet<>(cases));
    return followers.isEmpty()
        ? exit(block, cases, next, out)
        : followed((after, inner) -> exit(block, cases, after, inner), followers, next, out);
  }

  /** Writes a part, and after it the blocks that it jumps to. */
  private boolean followed(
      Part part, List<Region> followers, @Nullable Region next, List<Stmt> out) {
    if (followers.isEmpty()) {
      return part.write(next, out);
    }
    Region last = followers.get(followers.size() - 1);
    List<Region> others = followers.subList(0, followers.size() - 1);
    leadTo(last, (after, inner) -> followed(part, others, after, inner), out);
    return region(last, next, out);
  }

  /**
   * Writes a part that {@code target} follows, in a labelled block if it needs one to get there.
   */
  private void leadTo(Region target, Part part, List<Stmt> out) {
    Label label = locals.label("block");
    Way way = new Way(new Stmt.Break(label));
    List<Stmt> inside = new ArrayList<>();
    with(target, way, part, target, inside);
    if (way.isUsed) {
      out.add(new Stmt.Block(label, inside));
    } else {
      out.addAll(inside);
    }
  }

  private boolean with(
      @Nullable Region target, Way way, Part part, @Nullable Region next, List<Stmt> out) {
    Way outer = ways.put(target, way);
    boolean completes = part.write(next, out);
    ways.put(target, outer);
    return completes;
  }

  private boolean loop(Region header, Regions.Loop loop, @Nullable Region next, List<Stmt> out) {
    Region exit = next;
    if (header.block.exit instanceof Branch) {
      for (BasicBlock successor : header.block.successors()) {
        exit = regions.of(successor).isIn(loop) ? exit : regions.of(successor);
      }
    }
    Label label = locals.label("loop");
    Way again = new Way(new Stmt.Continue(label));
    Way leave = new Way(new Stmt.Break(label));
    Part rounds = (after, inner) -> block(header, after, inner);
    List<Stmt> body = new ArrayList<>();
    with(exit, leave, (after, inner) -> with(header, again, rounds, after, inner), header, body);
    out.add(new Stmt.Line(header.block.exitLine));
    out.add(new Stmt.Loop(label, true, Expr.Constant.TRUE, body, List.of()));
    return exit != null && leave.isUsed && jump(exit, next, out);
  }

  private boolean exit(
      BasicBlock block, List<Region> cases, @Nullable Region next, List<Stmt> out) {
    if (block.exit instanceof Jump jump) {
      return jump(regions.of(jump.target()), next, out);
    } else if (block.exit instanceof Branch branch) {
      out.add(new Stmt.Line(block.exitLine));
      return choice(branch, next, out);
    } else if (block.exit instanceof Select select) {
      out.add(new Stmt.Line(block.exitLine));
      return select(select, cases, next, out);
    }
    return false;
  }

  private boolean jump(Region target, @Nullable Region next, List<Stmt> out) {
    if (target == next) {
      return true;
    }
    Way way = ways.get(target);
    if (way == null) {
      return region(target, next, out);
    }
    way.isUsed = true;
    out.add(way.jump);
    return false;
  }

  /** The side that ends first goes into the {@code if}, and the other after it if it can. */
  private boolean choice(Branch branch, @Nullable Region next, List<Stmt> out) {
    Region whenTrue = regions.of(branch.whenTrue());
    Region whenFalse = regions.of(branch.whenFalse());
    boolean skips =
        depth >= MAX_NESTED_GUARDS
            && (whenTrue == next || whenFalse == next)
            && ways.get(next) != null;
    boolean swaps = skips ? whenFalse == next : end(whenFalse, next) < end(whenTrue, next);
    Expr condition = swaps ? Exprs.not(branch.condition()) : branch.condition();
    Region other = swaps ? whenTrue : whenFalse;
    List<Stmt> first = new ArrayList<>();
    depth++;
    boolean completes = jump(swaps ? whenFalse : whenTrue, skips ? null : next, first);
    depth--;
    if (!completes) {
      out.add(new Stmt.If(condition, first, List.of()));
      return jump(other, next, out);
    }
    List<Stmt> second = new ArrayList<>();
    jump(other, next, second);
    out.add(new Stmt.If(condition, first, second));
    return true;
  }

  private int end(Region side, @Nullable Region next) {
    return side == next ? Integer.MAX_VALUE : ways.get(side) != null ? -1 : side.end;
  }

  /** The targets that can stand in a switch: at most the one before falls into each. */
  private List<Region> cases(Region region, Select select) {
    Set<BasicBlock> targets = new HashSet<>(region.block.successors());
    List<Region> cases = new ArrayList<>();
    for (Region child : region.children) {
      boolean fits = targets.contains(child.block);
      for (Region predecessor : child.predecessors) {
        fits &=
            predecessor == region
                || (!cases.isEmpty() && cases.get(cases.size() - 1).dominates(predecessor));
      }
      boolean isEnd =
          child.block == select.otherwise()
              && child.predecessors.size() > 1
              && child == region.children.get(region.children.size() - 1);
      if (fits && !isEnd) {
        cases.add(child);
      }
    }
    // Where all other cases return or throw, the code after the switch is under the last one.
    int last = cases.size() - 1;
    if (last > 0
        && cases.size() == region.children.size()
        && cases.get(last).rejoins
        && cases.subList(0, last).stream().noneMatch(other -> other.rejoins)) {
      cases.remove(last);
    }
    return cases;
  }

  private boolean select(Select select, List<Region> cases, @Nullable Region next, List<Stmt> out) {
    Region otherwise = regions.of(select.otherwise());
    Map<Region, List<Integer>> keys = new LinkedHashMap<>();
    select
        .cases()
        .forEach(
            (key, target) ->
                keys.computeIfAbsent(regions.of(target), unused -> new ArrayList<>()).add(key));
    keys.put(otherwise, List.of());
    // Cases that only jump come first, so that none is fallen into.
    Set<Region> elsewhere = new LinkedHashSet<>(keys.keySet());
    cases.forEach(elsewhere::remove);
    if (otherwise == next) {
      elsewhere.remove(otherwise);
    }
    Label label = locals.label("cases");
    Way leave = new Way(new Stmt.Break(label));
    List<Stmt.Case> written = new ArrayList<>();
    boolean completes = true;
    for (Region target : elsewhere) {
      List<Stmt> body = new ArrayList<>();
      with(next, leave, (after, inner) -> jump(target, after, inner), null, body);
      written.add(new Stmt.Case(requireNonNull(keys.get(target)), target == otherwise, body));
    }
    for (int i = 0; i < cases.size(); i++) {
      Region target = cases.get(i);
      Part part = (after, inner) -> with(next, leave, (n, o) -> region(target, n, o), after, inner);
      List<Stmt> body = new ArrayList<>();
      if (i + 1 < cases.size()) {
        leadTo(cases.get(i + 1), part, body);
      } else {
        completes = part.write(next, body);
      }
      written.add(new Stmt.Case(requireNonNull(keys.get(target)), target == otherwise, body));
    }
    out.add(new Stmt.Switch(label, select.selector(), written));
    return completes || leave.isUsed || otherwise == next;
  }
}
