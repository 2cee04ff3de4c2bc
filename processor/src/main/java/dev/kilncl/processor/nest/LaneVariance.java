package dev.kilncl.processor.nest;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds along which axes of a tile each part of a flat function differs. Such a set of axes is a
 * mask. A part runs, or a variable exists, once for each lane along those axes.
 *
 * <p>An {@code if} on the indices alone, before any store, is <em>shared</em>: it runs once if all
 * lanes agree, and otherwise the tile is given up.
 */
public final class LaneVariance {
  public static final int ACROSS = 1;
  public static final int DOWN = 2;
  public static final int BOTH = ACROSS | DOWN;

  /** Marks values that come from memory. */
  private static final int LOADED = 4;

  /** The axes along which lanes run one loop together and share a load in it. */
  public int sharing;

  /** The axes along which some loop differs, and those on which a shared {@code if} depends. */
  public int inLoops;

  public int inSharedIfs;
  public boolean storesInLoop;

  /** The variables that loops carry from one round to the next. */
  public final Set<Variable> carried = new HashSet<>();

  private final Map<Variable, Integer> variables;
  private final Map<Label, Integer> labels = new HashMap<>();
  private final IdentityHashMap<Stmt, Integer> statements = new IdentityHashMap<>();
  private final Set<Stmt> shared = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Predicate<Node> isOwn;
  private final boolean sharesIfs;
  private final Predicate<Node> gatherer = this::gather;
  private int gathered;
  private boolean hasChanged;
  private boolean hasStored;
  private int depth;

  /** Starts from the masks of the indices. */
  public LaneVariance(Stmt body, Map<Variable, Integer> indices) {
    this(body, indices, node -> false, true);
  }

  /**
   * Also takes the expressions that each lane must evaluate itself, and whether any {@code if} is
   * shared.
   */
  public LaneVariance(
      Stmt body, Map<Variable, Integer> indices, Predicate<Node> isOwn, boolean sharesIfs) {
    this.isOwn = isOwn;
    this.sharesIfs = sharesIfs;
    variables = new HashMap<>(indices);
    do {
      hasChanged = false;
      hasStored = false;
      sharing = 0;
      inSharedIfs = 0;
      shared.clear();
      visit(body, 0);
    } while (hasChanged);
  }

  public int of(Variable variable) {
    return variables.getOrDefault(variable, 0) & BOTH;
  }

  public int of(Label label) {
    return labels.getOrDefault(label, 0) & BOTH;
  }

  public int of(Stmt statement) {
    return statements.getOrDefault(statement, 0) & BOTH;
  }

  public int of(Expr value) {
    return mask(value) & BOTH;
  }

  boolean isShared(Stmt statement) {
    return shared.contains(statement);
  }

  private void visit(List<Stmt> list, int around) {
    list.forEach(statement -> visit(statement, around));
  }

  private void visit(Stmt node, int around) {
    int own = around;
    for (Node child : Nodes.children(node)) {
      if (child instanceof Expr value) {
        own |= mask(value);
        noteSharing(value, around);
      }
    }
    Label label = Labels.of(node);
    if (label != null) {
      own = widen(labels, label, own);
    }
    if (node instanceof Stmt.Declare s) {
      own = widen(variables, s.variable(), own);
    } else if (node instanceof Stmt.Assign s) {
      own = widen(variables, s.variable(), own);
      if (depth > 0) {
        carried.add(s.variable());
      }
    } else if (node instanceof Stmt.Store) {
      hasStored = true;
      storesInLoop |= depth > 0;
    } else if (node instanceof Stmt.If s) {
      own = branch(s, own, around);
    } else if (node instanceof Stmt.Loop s) {
      inLoops |= own & BOTH;
      depth++;
      visit(s.body(), own);
      visit(s.update(), own);
      depth--;
    } else if (node instanceof Stmt.Block s) {
      visit(s.body(), own);
    } else if (node instanceof Stmt.Switch s) {
      for (Stmt.Case choice : s.cases()) {
        visit(choice.body(), own);
      }
    }
    // Equal jumps and lines may be one object, and neither is ever repeated by itself.
    if (!Labels.isJump(node) && !(node instanceof Stmt.Line)) {
      statements.put(node, own);
    }
  }

  private int branch(Stmt.If node, int mask, int around) {
    int own = mask;
    if (sharesIfs
        && !node.whenTrue().equals(List.of(TileLanes.GIVE_UP))
        && (own & BOTH) != 0
        && (around & BOTH) == 0
        && (own & LOADED) == 0
        && depth == 0
        && !hasStored) {
      shared.add(node);
      inSharedIfs |= own;
      own = around;
    }
    boolean before = hasStored;
    visit(node.whenTrue(), own);

    boolean inFirst = hasStored;
    hasStored = before;
    visit(node.whenFalse(), own);
    hasStored |= inFirst;
    return own;
  }

  private void noteSharing(Expr value, int around) {
    if (depth > 0 && sharesIfs) {
      for (Expr.Load load : Nodes.find(Expr.Load.class, value)) {
        sharing |= load.type() instanceof ArrayType ? 0 : ~(around | mask(load)) & BOTH;
      }
    }
  }

  private int mask(Expr value) {
    gathered = 0;
    Nodes.any(value, gatherer);
    return gathered;
  }

  private boolean gather(Node part) {
    if (part instanceof Expr.Read read) {
      gathered |= variables.getOrDefault(read.variable(), 0);
    } else if (!(part instanceof Expr.Operation || part instanceof Expr.Constant)) {
      boolean isLoaded =
          part instanceof Expr.Call || (part instanceof Expr.Load e && e.isInnermost());
      gathered |=
          part instanceof Expr && isOwn.test(part) ? ACROSS | LOADED : isLoaded ? LOADED : 0;
    }
    return false;
  }

  private <K> int widen(Map<K, Integer> masks, K key, int more) {
    int old = masks.getOrDefault(key, 0);
    if ((old | more) != old) {
      masks.put(key, old | more);
      hasChanged = true;
    }
    return old | more;
  }
}
