package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.EQUAL;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts between the elements of an array of a sealed type and references. */
final class SealedValues {
  private SealedValues() {}

  /** Gives any other element as it is. */
  static Expr open(Body body, Expr element) {
    if (!(element.type() instanceof RecordType sealed) || !sealed.isSealed()) {
      return element;
    }
    List<Stmt> first = new ArrayList<>();
    Expr held = body.hold(element, first);
    int last = sealed.components().size() - 1;
    Expr value = new Expr.Field(sealed.types().get(last), held, last);
    for (int place = last - 1; place > 0; place--) {
      Expr isThere =
          Exprs.apply(EQUAL, new Expr.Field(Primitive.INT, held, 0), Constant.of(place - 1));
      value =
          body.conditional(isThere, new Expr.Field(sealed.types().get(place), held, place), value);
    }
    return Exprs.after(first, value);
  }

  /** Takes an object of one class. Returns null if the type does not permit that. */
  static @Nullable Expr close(Body body, Expr object, RecordType sealed, Position at) {
    int place =
        sealed.types().stream().map(Type::kind).toList().indexOf(body.className(object.type()));
    if (place < 1) {
      return null;
    }
    List<Expr> components = new ArrayList<>();
    sealed.types().forEach(type -> components.add(new Expr.Undefined(type)));
    components.set(0, Constant.of(place - 1));
    components.set(place, new Fields(body).toValue(object, sealed.types().get(place), at));
    return new Expr.Construct(sealed, List.copyOf(components));
  }
}
