package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Columns are flat, and a table says where each array starts. A part within an array has one
 * number: its place among all on its path.
 */
final class JaggedParts extends Parts {
  JaggedParts(Body body) {
    super(body);
  }

  @Override
  Expr length(Expr array) {
    List<Stmt> first = new ArrayList<>();
    Expr number = number(array, first);
    return Exprs.after(
        first,
        Exprs.apply(
            SUBTRACT,
            start(array, Exprs.apply(ADD, number, Expr.Constant.of(1))),
            start(array, number)));
  }

  @Override
  List<Expr> locate(Expr array, Expr index, Position at, List<Stmt> out) {
    out.add(new Throws(body).checkIndex(index, body.locals.hold("length", length(array), out), at));
    return List.of(
        body.locals.hold("place", Exprs.apply(ADD, start(array, number(array, out)), index), out));
  }

  @Override
  @Nullable Expr column(Expr array, Position at) {
    return isPart(array.type())
            && body.className(array.type()).startsWith("[")
            && isPlain(elementOf(array), at)
        ? flat(pathOf(array), elementOf(array), at)
        : null;
  }

  @Override
  Expr reach(Path path, String descriptor, List<Expr> numbers, Position at) {
    if (numbers.isEmpty() && isPlain(descriptor.replaceFirst("^\\[", ""), at)) {
      return inColumn(path, body.classes.type(descriptor, at), numbers, at);
    }
    return isPlain(descriptor, at)
        ? new Expr.Load(flat(path, descriptor, at), numbers.get(0), null)
        : part(path, descriptor, numbers);
  }

  private boolean isPlain(String descriptor, Position at) {
    return !descriptor.startsWith("[") && !body.classes.holdsArrays(descriptor, at);
  }

  private Expr number(Expr array, List<Stmt> out) {
    List<Expr> numbers = numbers(array, out);
    return numbers.isEmpty() ? Expr.Constant.of(0) : numbers.get(0);
  }

  private Expr start(Expr array, Expr number) {
    Path path = pathOf(array);
    int axis = (int) path.steps().chars().filter(c -> c == '[').count();
    Path column =
        body.classes.holdsArrays(elementOf(array), body.line) ? path.to(ELEMENT) : columnOf(path);
    return new Expr.Load(body.copies.host.starts(column, axis, body.line), number, null);
  }

  private Expr flat(Path path, String element, Position at) {
    return body.copies.host.flat(columnOf(path), body.classes.type(element, at), at);
  }

  /** The path of a column of plain values leaves out the axes after the last record. */
  private static Path columnOf(Path path) {
    return new Path(path.parameter(), path.name(), path.steps().replaceFirst("(\\[])+$", ""));
  }
}
