package dev.kilncl.processor.ir;

import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and replaces the label that a statement has, or jumps to. */
public final class Labels {
  private Labels() {}

  public static @Nullable Label of(Stmt node) {
    if (node instanceof Stmt.Loop s) {
      return s.label();
    } else if (node instanceof Stmt.Block s) {
      return s.label();
    } else if (node instanceof Stmt.Catch s) {
      return s.label();
    } else if (node instanceof Stmt.Switch s) {
      return s.label();
    } else if (node instanceof Stmt.Break s) {
      return s.label();
    }
    return node instanceof Stmt.Continue s ? s.label() : null;
  }

  public static boolean isJump(Node node) {
    return node instanceof Stmt.Break
        || node instanceof Stmt.Continue
        || node instanceof Stmt.Return;
  }

  /** Whether a {@code continue} aims at a loop. */
  public static boolean isContinued(Stmt.Loop loop) {
    return Nodes.any(
        loop.body(),
        node -> node instanceof Stmt.Continue s && s.label().number() == loop.label().number());
  }

  /** Whether a {@code break} aims at a block. */
  public static boolean isTarget(Stmt.Block block) {
    return Nodes.any(block.body(), new Stmt.Break(block.label())::equals);
  }

  public static Stmt replace(Stmt node, UnaryOperator<Label> renaming) {
    if (node instanceof Stmt.Loop s) {
      return new Stmt.Loop(
          renaming.apply(s.label()), s.testsFirst(), s.test(), s.body(), s.update());
    } else if (node instanceof Stmt.Block s) {
      return new Stmt.Block(renaming.apply(s.label()), s.body());
    } else if (node instanceof Stmt.Catch s) {
      return new Stmt.Catch(renaming.apply(s.label()), s.body());
    } else if (node instanceof Stmt.Switch s) {
      return new Stmt.Switch(renaming.apply(s.label()), s.selector(), s.cases());
    } else if (node instanceof Stmt.Break s) {
      return new Stmt.Break(renaming.apply(s.label()));
    }
    return node instanceof Stmt.Continue s ? new Stmt.Continue(renaming.apply(s.label())) : node;
  }

  /** Whether a jump in a statement aims at something around it. */
  public static boolean leaves(Stmt node) {
    return leavesByLabel(node) || Nodes.any(node, Stmt.Return.class::isInstance);
  }

  /** The same, not counting a return. */
  public static boolean leavesByLabel(Stmt node) {
    Set<Label> inner = new HashSet<>();
    for (Stmt part : Nodes.find(Stmt.class, node)) {
      Label label = of(part);
      if (label != null && inner.add(label) && isJump(part)) {
        return true;
      }
    }
    return false;
  }

  /** Whether anything but its test or a fault can end a loop. */
  public static boolean endsEarly(Stmt.Loop loop) {
    return leaves(loop)
        || Nodes.any(
            loop.body(),
            node -> node instanceof Stmt.Break s && s.label().number() == loop.label().number());
  }
}
