package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings the loops that count into one form, however they were written:
 *
 * <pre>for (; k &lt; bound; k = k + step, ...)</pre>
 *
 * <p>The test comes first and has the counter on its left. The counter's step is the first of the
 * update, and no other statement of the loop sets it. A falling loop subtracts.
 */
final class CountLoops extends LoopRewriter {
  private CountLoops(Function function) {
    super(function);
  }

  static Function run(Function function) {
    return new CountLoops(function).rewrite(function);
  }

  @Override
  protected void loop(Stmt.Loop loop, List<Stmt> out) {
    Set<Variable> varying = Invariants.varying(loop);
    Stmt.Loop tested = loop;
    if (!loop.testsFirst()) {
      tested = testFirst(loop, varying, out);
    } else if (loop.test() instanceof Constant && loop.update().isEmpty()) {
      tested = stepLast(loop, varying, out);
    }
    out.add(tested.testsFirst() ? order(tested, varying, out) : tested);
  }

  /** Returns a comparison with a variable on its left, or null if it compares no such thing. */
  private static Expr.@Nullable Operation about(Variable counter, Expr test) {
    if (!(test instanceof Expr.Operation e) || !e.operator().isComparison()) {
      return null;
    } else if (Nodes.isRead(e.right(), counter) && Nodes.assigned(List.of(e)).isEmpty()) {
      return new Expr.Operation(
          e.operator().mirrored(), e.type(), List.of(e.right(), e.left()), false);
    }
    return Nodes.isRead(e.left(), counter) ? e : null;
  }

  private static Stmt.Loop order(Stmt.Loop loop, Set<Variable> varying, List<Stmt> before) {
    for (int i = 0; i < loop.update().size(); i++) {
      Induction step = Induction.of(loop.update().get(i), varying);
      Expr.Operation test = step == null ? null : about(step.variable(), loop.test());
      if (step != null
          && test != null
          && step.isOnlyOneIn(loop)
          && !Nodes.reads(loop.update().subList(0, i), step.variable())) {
        List<Stmt> update = new ArrayList<>(loop.update());
        Stmt own = update.remove(i);
        // A proof about the step is lost if it is written anew.
        update.add(
            0,
            Nodes.any(own, n -> n instanceof Expr.Operation e && e.fits())
                ? own
                : step.statement());
        return new Stmt.Loop(
            loop.label(), true, ordering(test, step, before), loop.body(), List.copyOf(update));
      }
    }
    return loop;
  }

  /** {@code k != bound} is {@code k < bound} if k rises by ones from below. */
  private static Expr ordering(Expr.Operation test, Induction step, List<Stmt> before) {
    Constant first = first(step.variable(), before);
    if (test.operator() != Operator.NOT_EQUAL || step.size() != 1 || first == null) {
      return test;
    }
    boolean arrives =
        test.right() instanceof Constant bound
            ? step.falls() == (first.bits() > bound.bits())
            : !step.falls()
                && first.bits() <= 0
                && test.right() instanceof Expr.Length length
                && length.array() instanceof Expr.Read array
                && ((ArrayType) array.type()).origins().size() == 1;
    Operator operator = step.falls() ? Operator.GREATER : Operator.LESS;
    return arrives ? Exprs.apply(operator, test.left(), test.right()) : test;
  }

  /** A {@code do} loop from a constant is one whose bound lets it run at least once. */
  private static Stmt.Loop testFirst(Stmt.Loop loop, Set<Variable> varying, List<Stmt> before) {
    int last = loop.body().size() - 1;
    Induction step =
        last < 0 || !loop.update().isEmpty() ? null : Induction.of(loop.body().get(last), varying);
    Expr.Operation test = step == null ? null : about(step.variable(), loop.test());
    Constant first = step == null ? null : first(step.variable(), before);
    if (step == null || test == null || first == null || step.size() <= 0) {
      return loop;
    }
    Operator strict = step.falls() ? Operator.GREATER : Operator.LESS;
    boolean isStrict = test.operator() == strict;
    boolean wraps = ((Constant) step.after(first)).bits() < first.bits() != step.falls();
    if ((!isStrict && test.operator() != strict.mirrored().inverse())
        || wraps
        || !Invariants.isInvariant(test.right(), varying)
        || !step.isOnlyOneIn(loop)
        || Labels.isContinued(loop)) {
      return loop;
    }
    Expr least = new Constant(first.type(), first.bits() + (isStrict ? step.falls() ? -1 : 1 : 0));
    Expr bound = Exprs.apply(step.falls() ? Operator.MIN : Operator.MAX, test.right(), least);
    return new Stmt.Loop(
        loop.label(),
        true,
        Exprs.apply(test.operator(), test.left(), bound),
        loop.body().subList(0, last),
        List.of(loop.body().get(last)));
  }

  /** Takes the step out of the test in {@code while (--k >= 0)} and {@code while (k-- > 0)}. */
  private Stmt.Loop stepLast(Stmt.Loop loop, Set<Variable> varying, List<Stmt> before) {
    List<Stmt> head = new ArrayList<>();
    int rest = 0;
    while (rest < loop.body().size() && head.size() < 3 && !isExit(head, loop)) {
      Stmt statement = loop.body().get(rest++);
      if (!(statement instanceof Stmt.Line)) {
        head.add(statement);
      }
    }
    Induction step =
        head.size() < 2 || !isExit(head, loop)
            ? null
            : Induction.of(head.get(head.size() - 2), varying);
    if (step == null || !step.isOnlyOneIn(loop)) {
      return loop;
    }
    Expr test = Exprs.not(((Stmt.If) head.get(head.size() - 1)).condition());
    List<Stmt> body = loop.body().subList(rest, loop.body().size());
    Expr counter = new Expr.Read(step.variable());
    if (head.size() == 2) {
      before.add(step.statement());
    } else if (head.get(0) instanceof Stmt.Declare old
        && counter.equals(old.value())
        && !Nodes.reads(body, old.variable())
        && !Nodes.reads(List.of(test), step.variable())
        && isDeadAfter(step.variable())) {
      test =
          ((Stmt.Evaluate)
                  substitute(List.of(new Stmt.Evaluate(test)), old.variable(), counter).get(0))
              .value();
      List<Stmt> shifted = new ArrayList<>();
      Expr next = locals.hold(step.variable().name(), step.after(counter), shifted);
      shifted.addAll(substitute(body, step.variable(), next));
      body = shifted;
    } else {
      return loop;
    }
    return new Stmt.Loop(loop.label(), true, test, body, List.of(step.statement()));
  }

  /** Whether some statements end with {@code if (c) break;}. */
  private static boolean isExit(List<Stmt> head, Stmt.Loop loop) {
    return !head.isEmpty()
        && head.get(head.size() - 1) instanceof Stmt.If s
        && s.whenFalse().isEmpty()
        && s.whenTrue().equals(List.of(new Stmt.Break(loop.label())));
  }
}
