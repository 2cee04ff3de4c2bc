package dev.kilncl.processor.dependence;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Stmt;
import java.util.Collections;
import java.util.List;

/** One visit of a load, a store or an intrinsic on an array that several work-items can see. */
public final class Access {
  /** A {@link Expr.Load}, a {@link Stmt.Store} or an {@link Expr.Intrinsic}. */
  public final Node node;

  public final ArrayType array;
  public final Symbol index;

  /** Its place in the trace. */
  final int number;

  /** The index among all the innermost elements of the array's origin. */
  final Symbol element;

  /** What is loaded or stored. */
  final Symbol value;

  final Place place;
  final Source source;

  /** Where an access is written, and the calls that lead there, innermost first. */
  record Source(Position position, List<Position> calls) {}

  Access(
      int number,
      Node node,
      ArrayType array,
      Symbol index,
      Symbol element,
      Symbol value,
      Place place,
      Source source) {
    this.number = number;
    this.node = node;
    this.array = array;
    this.index = index;
    this.element = element;
    this.value = value;
    this.place = place;
    this.source = source;
  }

  public boolean isStore() {
    return node instanceof Stmt.Store;
  }

  public boolean isLoad() {
    return node instanceof Expr.Load;
  }

  /** Whether it is a store, of one element or of several from there on. */
  boolean writes() {
    return isStore() || (node instanceof Expr.Intrinsic e && e.builtin() == Builtin.STORE);
  }

  /** The same for a load. */
  boolean reads() {
    return isLoad() || (node instanceof Expr.Intrinsic e && e.builtin() == Builtin.LOAD);
  }

  public Position position() {
    return source.position();
  }

  public int loopDepth() {
    return place.loops().size();
  }

  /** The parameter that the array is or is a row of, or -1 if it can be another array. */
  public int parameter() {
    return array.origins().size() == 1 && array.origins().get(0) instanceof Origin.Argument argument
        ? argument.parameter()
        : -1;
  }

  /** Whether the two can be on one array, although no two parameters are. */
  boolean sharesOrigin(Access other) {
    return !Collections.disjoint(array.origins(), other.array.origins());
  }

  boolean hasElementOf(Access other) {
    return element == other.element
        && array.origins().size() == 1
        && array.origins().equals(other.array.origins());
  }
}
