package dev.kilncl.processor.prove;

import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Shorthand.op;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.heap.InlineCalls;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Shorthand;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Moves some local arrays to the device's memory. The kernel's function takes in the callees that
 * have them. Its last parameters are how far apart a work-item's elements are, and each array's
 * first.
 */
final class SpillArrays extends Rewriter {
  private record Spill(Expr.Read memory, Expr length) {}

  private final Map<Type, Spill> spills = new LinkedHashMap<>();
  private final Locals locals;
  private final Expr.Read gap;

  private SpillArrays(Locals locals, Map<ArrayType, Term> lengths, Terms terms) {
    this.locals = locals;
    gap = new Expr.Read(locals.variable("gap", Primitive.INT));
    lengths.forEach(
        (array, length) -> {
          Variable memory = locals.variable("spilled", Origin.Memory.GLOBAL.of(array.element()));
          spills.put(array, new Spill(new Expr.Read(memory), terms.passed(length, "room")));
        });
  }

  static Plan.Version run(Plan.Version version, Map<ArrayType, Term> lengths, Terms terms) {
    Map<String, Function> holders = new HashMap<>();
    Program inlined =
        version
            .program()
            .map(
                function -> {
                  Function whole = InlineCalls.run(function, holders::get);
                  if (Nodes.any(
                      whole.body(),
                      node -> node instanceof Expr.NewArray e && lengths.containsKey(e.type()))) {
                    holders.put(function.id(), whole);
                  }
                  return whole;
                });
    Function kernel = inlined.kernel();
    SpillArrays pass = new SpillArrays(new Locals(kernel), lengths, terms);
    List<Variable> parameters = new ArrayList<>(kernel.parameters());
    parameters.add(pass.gap.variable());
    pass.spills.values().forEach(spill -> parameters.add(spill.memory.variable()));
    Function spilling =
        new Function(
            kernel.id(),
            kernel.position(),
            parameters,
            kernel.result(),
            pass.statements(kernel.body()));
    Schedule plain = version.schedule();
    return new Plan.Version(
        Plan.Kind.SPILLING,
        Program.reachableFrom(spilling, inlined.functions()),
        version.test(),
        Schedule.of(Schedule.Walk.LOOPS, plain.width(), plain.depth())
            .with(pass.spills.values().stream().map(Spill::length).toList()));
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    if (node instanceof Stmt.Store s && spills.containsKey(s.array().type())) {
      out.add(Shorthand.store(of(s.array()).memory, place(s.index()), expression(s.value())));
    } else if (node instanceof Stmt.Declare s
        && s.value() instanceof Expr.NewArray made
        && spills.containsKey(made.type())) {
      Expr all =
          made.elements().isEmpty() ? Exprs.zero(made.type().element()) : made.elements().get(0);
      if (!(all instanceof Expr.Undefined)) {
        Expr.Read index = new Expr.Read(locals.variable("filled", Primitive.INT));
        out.add(
            Shorthand.counting(
                locals,
                index,
                of(made).length,
                List.of(Shorthand.store(of(made).memory, place(index), all))));
      }
    } else {
      super.append(node, out);
    }
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.Load e && spills.containsKey(e.array().type())) {
      return Shorthand.load(of(e.array()).memory, place(e.index()));
    } else if (node instanceof Expr.Intrinsic e && e.builtin() == Builtin.ROOM) {
      Expr array = e.operands().get(0);
      return spills.containsKey(array.type()) ? of(array).length : e;
    }
    return super.expression(node);
  }

  private Spill of(Expr array) {
    return requireNonNull(spills.get(array.type()));
  }

  private Expr place(Expr index) {
    return op(expression(index), MULTIPLY, gap);
  }
}
