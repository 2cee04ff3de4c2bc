package dev.kilncl.processor.heap;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Runs this package's passes. A function that keeps its objects to itself stays one, and takes in
 * the callees that share them. So all references to an object are variables of one function.
 */
public final class RemoveObjects {
  // The bytes for each place whose arrays or objects have no bound.
  private static final int MOST_ROOM = 16 << 10;
  private static final int LEAST_ROOM = 128;

  private final Typed typed;
  private final int depth;
  private final Map<String, Function> expanded = new HashMap<>();
  private final Set<String> changed = new HashSet<>();
  private final Set<Origin.Fixed> outliving = new HashSet<>();
  private final EraseTypes erasure;
  private final Cycles cycles = new Cycles();

  /** Takes how deep recursive calls may nest. */
  public RemoveObjects(Typed typed, int depth) {
    this.typed = typed;
    this.depth = depth;
    erasure = new EraseTypes(typed.tags());
  }

  /**
   * The plain local arrays that are made again while still in use. Any makes the result useless.
   */
  public Set<Origin.Fixed> outliving() {
    return outliving;
  }

  public Type erase(Type type) {
    return erasure.erase(type);
  }

  /**
   * Returns a program for each root, which together have so many bytes of arrays if that can be.
   */
  public List<Program> run(List<Function> roots, int bytes) {
    roots.forEach(root -> cycles.add(root, typed));
    List<Program> whole = new ArrayList<>();
    for (Function root : roots) {
      whole.add(Program.reachableFrom(expand(root), expanded));
    }
    for (int room = MOST_ROOM; ; room /= 2) {
      List<Program> programs = new ArrayList<>();
      for (Program program : whole) {
        int share = room;
        Program plain = program.map(function -> lower(function, share));
        programs.add(PassHidden.run(plain, typed, erasure, programs.isEmpty()));
      }
      if (room == LEAST_ROOM
          || typed.layouts().isEmpty()
          || programs.stream().mapToLong(Program::localArrayBytes).sum() <= bytes) {
        return programs;
      }
    }
  }

  private Function lower(Function function, int room) {
    boolean hasObjects = changed.contains(function.id());
    Function placed =
        hasObjects ? AllocateObjects.run(function, typed.layouts(), typed.tags(), room) : function;
    outliving.addAll(FindOutliving.run(placed));
    boolean hasUnions = hasObjects || erasure.meetsUnions(placed);
    Function plain = erasure.rewrite(placed);
    return hasUnions ? SplitRecords.run(plain) : plain;
  }

  /** Gives a function the bodies of its open callees, and makes a loop of a recursion. */
  private Function expand(Function function) {
    Function known = expanded.get(function.id());
    if (known == null) {
      List<Function> cycle = cycles.around(function);
      Set<String> ids = cycle.stream().map(Function::id).collect(Collectors.toSet());
      known =
          cycle.isEmpty()
              ? CatchExceptions.run(prepare(function, ids))
              : RemoveRecursion.run(
                  function,
                  cycle.stream().map(member -> prepare(member, ids)).toList(),
                  typed,
                  depth);
      if (!cycle.isEmpty()) {
        changed.add(function.id());
      }
      expanded.put(function.id(), known);
    }
    return known;
  }

  private Function prepare(Function function, Set<String> cycle) {
    boolean needsWork = !cycle.isEmpty();
    for (Node node : Nodes.find(Node.class, function.body())) {
      if (node instanceof Expr.Call call && !cycle.contains(call.function())) {
        expand(typed.callee(call));
        needsWork |= typed.inlined().contains(call.function());
      }
      needsWork |=
          node instanceof Stmt.Catch
              || Nodes.is(node, ObjectOp.Plain.ALLOCATE)
              || Nodes.is(node, ObjectOp.Plain.THROW);
    }
    if (!needsWork) {
      return function;
    }
    changed.add(function.id());
    Function whole =
        InlineCalls.run(
            function,
            id -> typed.inlined().contains(id) && !cycle.contains(id) ? expanded.get(id) : null);
    return Unnest.run(
        whole,
        node ->
            Unnest.isStep(node)
                || (node instanceof Expr.Call call && cycle.contains(call.function())));
  }
}
