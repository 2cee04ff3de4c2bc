package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.List;

/**
 * The coordinates of a kernel's work-items. They are its indices, or else the ids of its groups and
 * then the local ones.
 */
final class Space {
  /** No index and no loop gets further, and sums of a few such numbers fit a term. */
  static final long FARTHEST = 1L << 59;

  final List<Symbol> coordinates = new ArrayList<>();
  final List<Term> extents = new ArrayList<>();

  final List<Symbol> globalIds = new ArrayList<>();

  /** What the kernel's function is called with. */
  final List<Symbol> arguments = new ArrayList<>();

  private final Symbols symbols;
  private final Terms terms;
  private int leaves;

  Space(LinkedKernel kernel, Symbols symbols) {
    this.symbols = symbols;
    terms = symbols.terms;
    for (Variable declared : kernel.declaration().parameters()) {
      int p = arguments.size();
      leaves = 0;
      if (Teams.isTeam(declared.type())) {
        arguments.add(workItem(kernel.spec()));
      } else if (!(declared.type() instanceof Primitive type)) {
        arguments.add(leaves(p, kernel.argument(p)));
      } else if (p < kernel.spec().indexCount()) {
        arguments.add(add(type, terms.extent(p, type)));
      } else {
        arguments.add(
            type.isDiscrete()
                ? symbols.known(type, terms.scalar(p, type))
                : symbols.unknown(type, List.of()));
      }
    }
  }

  private Symbol add(Primitive type, Term extent) {
    long last = Math.min(extent.max() - 1, FARTHEST);
    Symbol coordinate = symbols.coordinate(type, coordinates.size(), last, 0);
    coordinates.add(coordinate);
    extents.add(extent);
    return coordinate;
  }

  private Symbol workItem(KernelSpec kernel) {
    for (int d = 0; d < Teams.DIMENSIONS; d++) {
      add(Primitive.INT, terms.groups(d, kernel.groupSize(d)));
    }
    for (int d = 0; d < Teams.DIMENSIONS; d++) {
      add(Primitive.INT, terms.constant(kernel.groupSize(d)));
      globalIds.add(scaled(local(d), coordinates.get(d), kernel.groupSize(d)));
    }
    List<Symbol> ids = new ArrayList<>();
    for (Builtin place : Teams.PLACES) {
      for (int d = 0; d < Teams.DIMENSIONS; d++) {
        int size = kernel.groupSize(d);
        ids.add(
            switch (place) {
              case LOCAL_ID -> local(d);
              case GROUP_ID -> coordinates.get(d);
              case GLOBAL_ID -> globalIds.get(d);
              case GROUP_COUNT -> symbols.known(Primitive.INT, extents.get(d));
              default ->
                  symbols.known(Primitive.INT, terms.mul(extents.get(d), terms.constant(size)));
            });
      }
    }
    Symbol index = local(0);
    for (int d = 1; d < kernel.group().size(); d++) {
      index = scaled(index, local(d), kernel.groupStride(d));
    }
    ids.add(index);
    return symbols.record(Teams.WORK_ITEM, ids);
  }

  Symbol local(int dimension) {
    return coordinates.get(Teams.DIMENSIONS + dimension);
  }

  private Symbol scaled(Symbol start, Symbol steps, int stride) {
    Symbol length = symbols.constant(Primitive.INT, stride);
    return symbols.apply(Operator.ADD, start, symbols.apply(Operator.MULTIPLY, steps, length));
  }

  private Symbol leaves(int parameter, Type type) {
    if (type instanceof ArrayType) {
      return symbols.constant(Primitive.INT, 0);
    } else if (type instanceof RecordType record) {
      List<Symbol> components = new ArrayList<>();
      record.types().forEach(component -> components.add(leaves(parameter, component)));
      return symbols.record(type, components);
    }
    int leaf = leaves++;
    return type instanceof Primitive primitive && primitive.isDiscrete()
        ? symbols.known(type, terms.field(parameter, leaf, primitive))
        : symbols.unknown(type, List.of());
  }
}
