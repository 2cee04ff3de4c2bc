package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Settles each {@link Builtin#ROOM}. A local array shrinks to what its kernel can ever ask for. If
 * a launch is likely to ask for more than it has, a further version spills it to the device's
 * memory.
 */
public final class SizeArrays extends Rewriter {
  private final Map<ArrayType, ArrayType> types = new HashMap<>();

  private SizeArrays() {}

  public static Plan run(Plan plan) {
    SizeArrays sized = new SizeArrays();
    if (!plan.linked().program().uses(Builtin.ROOM::equals)) {
      return plan.mapCombiner(sized::settle);
    }
    Terms terms = plan.terms();
    Map<ArrayType, Term> spilled = new LinkedHashMap<>();
    Term fits = terms.constant(1);
    Rooms rooms = new Rooms(plan.linked(), terms);
    for (ArrayType array : rooms.arrays()) {
      Term elements = rooms.needed(array);
      if (rooms.bound(array) <= array.fixedSize()) {
        Origin.Fixed origin = (Origin.Fixed) array.origins().get(0);
        Origin shorter = new Origin.Fixed(origin.id(), false, (int) rooms.bound(array));
        sized.types.put(array, new ArrayType(array.element(), List.of(shorter)));
      } else if (elements.max() > array.fixedSize()
          && !plan.spec().isGroup()
          && plan.spareArguments() > 2L * (spilled.size() + 1)) {
        spilled.put(array, elements);
        fits = terms.and(fits, terms.le(elements, array.fixedSize()));
      }
    }
    List<Plan.Version> versions = new ArrayList<>();
    for (Plan.Version version : plan.versions()) {
      versions.add(version.map(sized::settle).when(terms.and(version.test(), fits)));
    }
    if (!spilled.isEmpty()) {
      Plan.Version general = plan.versions().get(plan.versions().size() - 1);
      versions.add(SpillArrays.run(general, spilled, terms).map(sized::settle));
    }
    // The bounds say nothing of a helper's calls from the combiner.
    return plan.with(versions, plan.checks()).mapCombiner(new SizeArrays()::settle);
  }

  private Program settle(Program program) {
    return program.uses(Builtin.ROOM::equals) ? program.map(this::rewrite) : program;
  }

  @Override
  protected Variable variable(Variable variable) {
    ArrayType type = variable.type() instanceof ArrayType array ? types.get(array) : null;
    return type == null ? variable : new Variable(variable.number(), variable.name(), type);
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    if (copy instanceof Expr.NewArray e) {
      return new Expr.NewArray(types.getOrDefault(e.type(), e.type()), e.elements(), e.position());
    }
    return copy instanceof Expr.Intrinsic e && e.builtin() == Builtin.ROOM
        ? Expr.Constant.of((int) ((ArrayType) e.operands().get(0).type()).fixedSize())
        : copy;
  }
}
