package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.List;

/** What is known about a kernel's arguments: all but its indices and ids are fixed for a launch. */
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
      if (Teams.isTeam(declared.type())) {
        values.add(workItem(kernel.spec(), terms));
      } else if (!(declared.type() instanceof Primitive type)) {
        values.add(new Arguments(terms, p).leaves(kernel.argument(p)));
      } else if (p < kernel.spec().indexCount()) {
        values.add(below(terms.extent(p, type), terms));
      } else {
        values.add(
            type.isDiscrete() ? Range.exactly(terms.scalar(p, type)) : Value.Unknown.UNKNOWN);
      }
    }
    return values;
  }

  private static Value workItem(KernelSpec kernel, Terms terms) {
    List<Value> ids = new ArrayList<>();
    for (Builtin place : Teams.PLACES) {
      for (int d = 0; d < Teams.DIMENSIONS; d++) {
        Term size = terms.constant(kernel.groupSize(d));
        Term groups = terms.groups(d, kernel.groupSize(d));
        ids.add(
            switch (place) {
              case LOCAL_ID -> below(size, terms);
              case GROUP_ID -> below(groups, terms);
              case GLOBAL_ID -> below(terms.mul(groups, size), terms);
              case GROUP_COUNT -> Range.exactly(groups);
              default -> Range.exactly(terms.mul(groups, size));
            });
      }
    }
    ids.add(below(terms.constant(kernel.groupItems()), terms));
    return new Value.Parts(ids);
  }

  private static Range below(Term end, Terms terms) {
    return new Range(terms.constant(0), terms.add(end, -1), true, true);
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
