package dev.kilncl.processor.read;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An array's initialiser, in which all rows are spelled out and equally long.
 *
 * @param type that of the innermost elements, as they are declared
 * @param elements those, row after row
 */
public record Rectangle(Type type, List<Integer> lengths, List<Expr> elements) {
  /** Returns null for any other value, as it has been read. */
  public static @Nullable Rectangle of(Expr value) {
    if (!(value.type() instanceof ArrayType declared) || declared.depth() > ArrayType.MAX_DEPTH) {
      return null;
    }
    Rectangle whole = new Rectangle(declared.innermost(), new ArrayList<>(), new ArrayList<>());
    return whole.add(value, 0, declared.depth()) && whole.lengths.size() == declared.depth()
        ? whole
        : null;
  }

  private boolean add(Expr value, int level, int depth) {
    if (level == depth) {
      return elements.add(value);
    }
    if (!(value instanceof Expr.OnObjects row)
        || !(row.op() instanceof ObjectOp.NewArray made)
        || !made.listsElements()) {
      return false;
    }
    if (level == lengths.size()) {
      lengths.add(row.operands().size());
    }
    return lengths.get(level) == row.operands().size()
        && row.operands().stream().allMatch(element -> add(element, level + 1, depth));
  }

  public ArrayType typed(String id, boolean isTable) {
    return ArrayType.of(
        type, lengths.size(), level -> new Origin.Fixed(id, isTable, lengths.get(level)));
  }
}
