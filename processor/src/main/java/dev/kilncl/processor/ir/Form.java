package dev.kilncl.processor.ir;

import java.util.Locale;

/**
 * What holds for the IR after a pass. The forms are in the order of the pipeline, and each keeps
 * the rules of those before it, except where it admits further nodes.
 *
 * <p>These hold in every form:
 *
 * <ul>
 *   <li>Each parameter, declared variable and label has a number of its own in its function.
 *   <li>A variable is used only in the scope of its declaration, and with the declared type.
 *   <li>A jump is inside the statement that has its label, and leaves no {@link Expr.Sequence}.
 *   <li>Conditions are booleans, indices and selectors are {@code int}s, and the operands of
 *       arithmetic are promoted to one type. A primitive goes only to a place of its own type.
 * </ul>
 */
public enum Form {
  /**
   * Single methods, as they are read. Types may be open or enums, arrays may lack their origins,
   * calls name their callees as Java does, and references have {@link Expr.OnObjects}.
   */
  READ,
  /**
   * A whole {@link Program}, without recursion. There is no {@link Expr.OnObjects}, {@link
   * Expr.Allocate} or builtin of the kind {@code PLACE}. Types are primitives, records, and arrays
   * that list their origins. A value has exactly the type of the place that it goes to.
   */
  RESOLVED,
  /**
   * One program for each version of the kernel, without the checks that the version's test proves.
   * The kernel's function still has the parameters of its method.
   */
  PROVED,
  /**
   * The kernel's function may run several indices, or a part of one, and take further parameters
   * for that, {@linkplain Origin.Memory memory} among them. {@link Operator#OPAQUE}, {@link
   * Expr.HostValue}, {@link Expr.BuildValue} and {@link Builtin#LAUNCH_HAS_FAULTED} may appear.
   */
  SCHEDULED,
  /**
   * The order in which operands are evaluated no longer matters. There is no {@link Expr.Sequence},
   * {@link Expr.Within} or {@link Expr.NonZero}, and no access has a check: a check is an {@code
   * if} around a {@link Stmt.Fault}. A new array, and whatever has {@link Effects}, is the whole
   * value of a declaration or an evaluation. A loop's update is a list of assignments.
   */
  FLAT,
  /** Only the kernel's own function has collective operations, and none is under a switch. */
  GATHERED,
  /**
   * All work-items of a group reach the same collective operations, also after a fault. Under
   * {@link Builtin#HAS_SUB_GROUPS}, those of a sub-group need only that sub-group. {@link
   * Stmt.Catch}, {@link Builtin#HAS_FAULTED} and checkpoints may appear, and a collective operation
   * may be the whole condition of an {@code if}.
   */
  CONVERGENT,
  /**
   * The code says what a driver is to be told or not to see: {@link Stmt.LoopHint}, {@link
   * Stmt.NoInline}, the alignment of vectors and tiles, and {@link Operator#UNFOLDED}.
   */
  HINTED,
  /**
   * The kernel's function makes no shared array. It takes the {@linkplain Origin.Memory memory} for
   * each as a further parameter, and views that as the array. It takes the scratch likewise, which
   * is the last operand of each collective operation but a barrier.
   */
  EXPLICIT,
  /**
   * The last function of a program is an OpenCL kernel, the <em>entry</em>, and says what each
   * work-item does. The function with the collective operations is one that it calls.
   *
   * <ul>
   *   <li>Only the entry has the builtins of the kinds {@code QUERY} and {@code ENTRY}.
   *   <li>It calls what can fault inside a {@link Stmt.Catch}, and reports the fault itself.
   *   <li>Its calls may be operands, but only one operand of a node may hold any with an effect.
   *   <li>Values, and indices into memory, may be {@link Primitive#UINT}s.
   * </ul>
   */
  ENTRY,
  /**
   * Where work-items cooperate there is a second entry, in which they take turns. It calls a
   * function with a {@linkplain DeviceTypes#FRAME frame}, which has {@link Stmt.Pause}s and the
   * builtins of the kind {@code TURN} in place of collective operations. Or it calls one with those
   * builtins that loops over the work-items itself.
   */
  TURNS;

  public boolean isAtLeast(Form other) {
    return compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
