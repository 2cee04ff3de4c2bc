package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/** A part's numbers are the indices on its path, so later passes see plain nested arrays. */
final class RectangularParts extends Parts {
  RectangularParts(Body body) {
    super(body);
  }

  @Override
  Expr length(Expr array) {
    List<Stmt> first = new ArrayList<>();
    Expr places = places(array, numbers(array, first), body.line);
    return Exprs.after(first, new Expr.Length(places));
  }

  @Override
  List<Expr> locate(Expr array, Expr index, Position at, List<Stmt> out) {
    List<Expr> indices = numbers(array, out);
    Expr places = body.locals.hold("places", places(array, indices, at), out);
    Throws exceptions = new Throws(body);
    if (exceptions.isCaught(ArrayIndexOutOfBoundsException.class.getName())) {
      out.add(exceptions.checkIndex(index, new Expr.Length(places), at));
      indices.add(index);
    } else {
      indices.add(
          body.locals.hold("index", new Expr.Within(places, index, 1, body.shown(at)), out));
    }
    return indices;
  }

  @Override
  Expr reach(Path path, String descriptor, List<Expr> numbers, Position at) {
    return body.classes.holdsArrays(descriptor, at)
        ? part(path, descriptor, numbers)
        : inColumn(path, body.classes.type(descriptor, at), numbers, at);
  }

  /** An array of booleans that is as long as a part. */
  private Expr places(Expr array, List<Expr> indices, Position at) {
    return inColumn(pathOf(array).to(ELEMENT), new ArrayType(Primitive.BOOLEAN), indices, at);
  }
}
