package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement. */
public sealed interface Stmt extends Node {
  /** Says which source line the following statements come from, and does nothing. */
  record Line(Position position) implements Stmt {}

  /** Brings a variable into scope, up to the end of the enclosing list of statements. */
  record Declare(Variable variable, @Nullable Expr value) implements Stmt {}

  /** Sets a variable. */
  record Assign(Variable variable, Expr value) implements Stmt {}

  /**
   * Writes an element. The index is checked after the value is evaluated (JLS 15.26.1).
   *
   * @param check where a bad index faults, or null if the index is not checked
   */
  record Store(Expr array, Expr index, Expr value, @Nullable Position check) implements Stmt {}

  /** Evaluates an expression and drops its value. */
  record Evaluate(Expr value) implements Stmt {}

  /** Runs one of two lists of statements. */
  record If(Expr condition, List<Stmt> whenTrue, List<Stmt> whenFalse) implements Stmt {}

  /**
   * Repeats test, body and update while the test holds.
   *
   * @param testsFirst false for a {@code do} loop, which skips the first test
   */
  record Loop(Label label, boolean testsFirst, Expr test, List<Stmt> body, List<Stmt> update)
      implements Stmt {}

  /** As the first statement of a loop's body, asks a driver to treat that loop in some way. */
  record LoopHint(Kind kind) implements Stmt {
    /** The last is for a CPU, and the others are for a GPU. */
    public enum Kind {
      UNROLL,
      ROLLED,
      VECTORISE
    }
  }

  /** As the first statement of a function, asks a driver to keep calling it. */
  record NoInline() implements Stmt {}

  /** A scope, which a {@link Break} can leave. */
  record Block(Label label, List<Stmt> body) implements Stmt {
    /** Whether it holds just a loop that tests first, after a declaration with a value. */
    public boolean isForLoop() {
      return body.size() == 2
          && body.get(0) instanceof Declare counter
          && counter.value() != null
          && body.get(1) instanceof Loop loop
          && loop.testsFirst();
    }
  }

  /**
   * A block that a fault leaves, in place of the function. It is no scope. In an {@linkplain
   * Form#ENTRY entry} it holds one statement, which completes with whatever its calls return.
   */
  record Catch(Label label, List<Stmt> body) implements Stmt {}

  /** Jumps to the case for an {@code int}, and falls through the cases after it. */
  record Switch(Label label, Expr selector, List<Case> cases) implements Stmt {}

  /** One entry into a {@link Switch}. Its variables stay in scope in later cases. */
  record Case(List<Integer> keys, boolean isDefault, List<Stmt> body) {}

  /** Leaves an enclosing loop, block or switch. */
  record Break(Label label) implements Stmt {}

  /** Goes on with the update of an enclosing loop. */
  record Continue(Label label) implements Stmt {}

  /** Leaves the function. */
  record Return(@Nullable Expr value) implements Stmt {}

  /**
   * Ends the work-item with an exception.
   *
   * @param details the {@code int}s that the exception's message shows
   */
  record Fault(Site site, List<Expr> details) implements Stmt {}

  /**
   * Returns {@code number} from a function whose parameters start with a work-item's number, the
   * pause to resume from or 0, and its {@linkplain DeviceTypes#FRAME frame}. A call with this
   * number goes on from here. The other parameters then are the new call's, the function's own
   * arrays are as they were, and of the variables only those listed have values.
   *
   * @param saved the variables that wait in the frame
   * @param recomputed those that get the values of their declarations again, in this order
   */
  record Pause(int number, List<Variable> saved, List<Variable> recomputed) implements Stmt {}

  /** Prints primitives as {@code System.out.printf} does. */
  record Print(String format, List<Expr> arguments) implements Stmt {}
}
