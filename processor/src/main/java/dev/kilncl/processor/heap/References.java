package dev.kilncl.processor.heap;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.UnionType;
import java.util.List;

/** Finds the references to objects in slots that a value holds. */
final class References {
  /** What is done with one, given whether the value has it and the number of its slot. */
  interface Visitor {
    void visit(ObjectType type, Expr isThere, Expr slot);
  }

  private References() {}

  static boolean isHeld(Type type) {
    return !(type instanceof Primitive) && type.parts().anyMatch(ObjectType.class::isInstance);
  }

  /** How many references to some objects a value can have at once, up to 2^31. */
  static long count(Type type, ObjectType wanted) {
    if (type instanceof ArrayType array) {
      return isHeld(array)
          ? Math.min(array.fixedSize() * count(array.element(), wanted), 1L << 31)
          : 0;
    } else if (type instanceof RecordType record) {
      return record.types().stream().mapToLong(part -> count(part, wanted)).sum();
    } else if (type instanceof UnionType union) {
      return union.alternatives().stream().mapToLong(part -> count(part, wanted)).max().orElse(0);
    }
    return type.equals(wanted) ? 1 : 0;
  }

  /** Takes a value that is no array, and may be used many times. */
  static void visit(Expr value, Expr isThere, Tags tags, Position at, Visitor visitor) {
    if (value.type() instanceof ObjectType type) {
      visitor.visit(type, isThere, new Expr.View(Primitive.INT, value, at));
    } else if (value.type() instanceof RecordType record) {
      for (int i = 0; i < record.components().size(); i++) {
        visit(
            new Expr.Field(record.components().get(i).type(), value, i),
            isThere,
            tags,
            at,
            visitor);
      }
    } else if (value.type() instanceof UnionType union) {
      Expr tag = new Expr.OnObjects(ObjectOp.Plain.TAG, Primitive.INT, List.of(value), at);
      for (Type alternative : union.alternatives()) {
        Expr is = Exprs.and(isThere, op(tag, EQUAL, tags.of(alternative)));
        visit(new Expr.View(alternative, value, at), is, tags, at, visitor);
      }
    }
  }
}
