package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Makes the local array for one initialiser, or for variable arguments. */
final class ArrayInitialiser {
  private final Scope scope;
  private final Values values;
  private final Operand.Initialiser whole;
  private final ArrayType declared;
  private final List<Integer> lengths = new ArrayList<>();

  /** The innermost elements, row after row. */
  private final List<Expr> elements = new ArrayList<>();

  ArrayInitialiser(Scope scope, Values values, Operand.Initialiser whole) {
    this.scope = scope;
    this.values = values;
    this.whole = whole;
    this.declared = (ArrayType) scope.type(whole.descriptor(), whole.position());
  }

  Expr build() {
    add(whole, 0);
    while (lengths.size() < declared.depth()) {
      lengths.add(0);
    }
    return ArrayInstructions.local(scope.newId(), declared, lengths, elements, whole.position());
  }

  private void add(Operand.Initialiser array, int level) {
    if (level == lengths.size()) {
      lengths.add(array.length());
    } else if (lengths.get(level) != array.length()) {
      throw refusal("This array's rows differ in length");
    }
    int next = 0;
    for (Operand.Initialiser.Element element : array.elements()) {
      skip(element.index() - next, level);
      next = element.index() + 1;
      if (level == declared.depth() - 1) {
        elements.add(values.as(declared.innermost(), element.value()));
      } else if (element.value() instanceof Operand.Initialiser row) {
        add(row, level + 1);
      } else {
        values.of(element.value());
        throw refusal("This array's rows are not spelled out");
      }
    }
    skip(array.length() - next, level);
  }

  /** Some compilers do not store zeros. */
  private void skip(int count, int level) {
    if (count < 0) {
      throw Values.unusual(whole.position());
    } else if (level == declared.depth() - 1 && declared.innermost() instanceof Primitive type) {
      elements.addAll(Collections.nCopies(count, new Constant(type, 0)));
    } else if (count > 0) {
      throw refusal("This array would hold nulls");
    }
  }

  private Refusal refusal(String text) {
    return new Refusal(Code.ARRAY_CREATION, text, whole.position());
  }
}
