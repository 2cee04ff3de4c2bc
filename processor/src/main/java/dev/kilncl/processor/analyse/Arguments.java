package dev.kilncl.processor.analyse;

import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/** What is known about a kernel's arguments: all but its indices are fixed for a launch. */
final class Arguments {
  private final Terms terms;
  private final int parameter;
  private int leaves;

  private Arguments(Terms terms, int parameter) {
    this.terms = terms;
    this.parameter = parameter;
  }

  static List<Value> of(LinkedKernel kernel, Terms terms) {
    List<Value> values = new ArrayList<>();
    for (Variable declared : kernel.declaration().parameters()) {
      int p = values.size();
      if (!(declared.type() instanceof Primitive type)) {
        values.add(new Arguments(terms, p).leaves(kernel.argument(p)));
      } else if (p < kernel.spec().indexCount()) {
        values.add(new Range(terms.constant(0), terms.add(terms.extent(p, type), -1), true, true));
      } else {
        values.add(
            type.isDiscrete() ? Range.exactly(terms.scalar(p, type)) : Value.Unknown.UNKNOWN);
      }
    }
    return values;
  }

  private Value leaves(Type type) {
    if (type instanceof RecordType record) {
      List<Value> components = new ArrayList<>();
      record.types().forEach(component -> components.add(leaves(component)));
      return new Value.Parts(components);
    }
    int leaf = leaves++;
    return type instanceof Primitive primitive && primitive.isDiscrete()
        ? Range.exactly(terms.field(parameter, leaf, primitive))
        : Value.Unknown.UNKNOWN;
  }
}
