package dev.kilncl.processor.heap;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.UnionType;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Passes exceptions up a recursion that has handlers around its calls. A function that has none for
 * an exception leaves it in a variable and returns, and each call is followed by a look at that.
 */
final class Unwinding {
  /** All functions of the recursion share it. Its number is none of theirs. */
  final Expr.Read pending;

  private final Typed typed;
  private final Set<String> cycle;
  private final Position position;

  private Unwinding(Typed typed, Set<String> cycle, Position position) {
    this.typed = typed;
    this.cycle = cycle;
    this.position = position;
    Type any = cycle.stream().map(this::thrownBy).reduce(Literal.NULL, Type::join);
    pending = new Expr.Read(new Variable(-1, "pending", any));
  }

  /** Returns null if each exception can jump straight to its handler. */
  static @Nullable Unwinding of(List<Function> members, Typed typed) {
    Set<String> cycle = members.stream().map(Function::id).collect(Collectors.toSet());
    Unwinding unwinding = new Unwinding(typed, cycle, members.get(0).position());
    boolean isNeeded =
        unwinding.pending.type() instanceof UnionType
            && members.stream()
                .flatMap(member -> Nodes.find(Stmt.Catch.class, member.body()).stream())
                .anyMatch(handler -> Nodes.any(handler, unwinding::isRecursive));
    return isNeeded ? unwinding : null;
  }

  private Type thrownBy(String function) {
    return requireNonNull(typed.thrown().get(function));
  }

  private boolean isRecursive(Node node) {
    return node instanceof Expr.Call call && cycle.contains(call.function());
  }

  Expr none() {
    return new Expr.View(pending.type(), Literal.NULL.at(position), position);
  }

  private Expr tag() {
    return new Expr.OnObjects(ObjectOp.Plain.TAG, Primitive.INT, List.of(pending), position);
  }

  /** Whether a statement only passes an exception on, which a last call does by itself. */
  boolean passesOn(Stmt statement) {
    return statement instanceof Stmt.If s && s.condition().equals(op(tag(), NOT_EQUAL, 0));
  }

  /** Throws what a function has left, if anything. */
  List<Stmt> rethrow(String function, Locals locals) {
    List<Stmt> out = new ArrayList<>();
    for (Type alternative : thrownBy(function).alternatives()) {
      List<Stmt> one = new ArrayList<>();
      Expr exception = locals.hold("exception", new Expr.View(alternative, pending, position), one);
      one.add(assign(pending, none()));
      one.add(
          new Stmt.Evaluate(
              new Expr.OnObjects(
                  ObjectOp.Plain.THROW, Primitive.VOID, List.of(exception), position)));
      out.add(when(op(tag(), EQUAL, typed.tags().of(alternative)), one));
    }
    return out;
  }

  /** Leaves neither throws nor handlers in one of the recursion's functions. */
  Function apply(Function member) {
    Locals locals = new Locals(member);
    Stmt leave =
        new Stmt.Return(
            member.result() == Primitive.VOID ? null : new Expr.Undefined(member.result()));
    Function looking =
        new Rewriter() {
          private int handlers;

          @Override
          protected void append(Stmt node, List<Stmt> out) {
            int own = node instanceof Stmt.Catch ? 1 : 0;
            handlers += own;
            super.append(node, out);
            handlers -= own;
            for (Node part : Nodes.children(node)) {
              if (isRecursive(part)) {
                out.addAll(
                    handlers > 0
                        ? rethrow(((Expr.Call) part).function(), locals)
                        : List.of(when(op(tag(), NOT_EQUAL, 0), List.of(leave))));
              }
            }
          }
        }.rewrite(member);
    return new Rewriter() {
      @Override
      protected void append(Stmt node, List<Stmt> out) {
        if (node instanceof Stmt.Evaluate s && Nodes.is(s.value(), ObjectOp.Plain.THROW)) {
          out.add(
              assign(
                  pending,
                  new Expr.View(
                      pending.type(), ((Expr.OnObjects) s.value()).operand(0), position)));
          out.add(leave);
        } else {
          super.append(node, out);
        }
      }
    }.rewrite(CatchExceptions.run(looking));
  }
}
