package dev.kilncl.processor.loop;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Divides {@code int}s by what is the same throughout a launch with a multiplication and a shift,
 * which the host works out. A CPU has no division of vectors, and a GPU none at all.
 */
public final class MultiplyByReciprocals extends Rewriter {
  private static final int MOST_DIVISORS = 6;

  private static final Map<Operator, Operator> REPLACEMENTS =
      Map.of(
          Operator.DIVIDE, Operator.DIVIDE_BY,
          Operator.REMAINDER, Operator.REMAINDER_BY,
          Operator.FLOOR_DIV, Operator.FLOOR_DIV_BY,
          Operator.FLOOR_MOD, Operator.FLOOR_MOD_BY);

  private final Terms terms;
  private final IdentityHashMap<Node, Term> divisors;
  private final Set<Term> used = new HashSet<>();

  private MultiplyByReciprocals(Terms terms, IdentityHashMap<Node, Term> divisors) {
    this.terms = terms;
    this.divisors = divisors;
  }

  public static Plan run(Plan plan) {
    return plan.mapFast(version -> version.map(program -> run(plan, program)));
  }

  private static Program run(Plan plan, Program program) {
    if (!program.any(MultiplyByReciprocals::isCandidate)
        || !plan.hasSpareArguments()
        || plan.spec().isGroup()) {
      return program;
    }
    return program.map(
        new MultiplyByReciprocals(plan.terms(), plan.trace(program).fixedDivisors())::rewrite);
  }

  private static boolean isCandidate(Node node) {
    return node instanceof Expr.Operation e
        && REPLACEMENTS.containsKey(e.operator())
        && e.left().type() == Primitive.INT
        && e.right().type() == Primitive.INT
        && !(e.right() instanceof Expr.Constant);
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    Term divisor = isCandidate(node) ? divisors.get(node) : null;
    if (divisor == null
        || divisor.isConstant()
        || (used.size() == MOST_DIVISORS && !used.contains(divisor))) {
      return copy;
    }
    used.add(divisor);
    Term size = terms.abs(divisor);
    Term shift =
        terms.max(
            terms.constant(0),
            terms.add(terms.bits(terms.max(terms.add(size, -1), terms.constant(0))), -1));
    Term multiplier =
        terms.wrap(terms.add(terms.div(terms.power(terms.add(shift, Integer.SIZE)), size), 1));
    Expr.Operation division = (Expr.Operation) copy;
    String name = division.right() instanceof Expr.Read read ? read.variable().name() : "divisor";
    return new Expr.Operation(
        requireNonNull(REPLACEMENTS.get(division.operator())),
        Primitive.INT,
        List.of(
            division.left(),
            division.right(),
            terms.passed(multiplier, name + ".multiplier"),
            terms.passed(shift, name + ".shift")),
        false);
  }
}
