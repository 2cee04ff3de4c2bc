package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Hands each operation whose meaning depends on types to what knows it. */
final class ResolveOperations {
  private final Body body;
  private final Rewriter operands;
  private final Fields fields;
  private final Elements elements;
  private final Throws exceptions;

  /** Takes what types the operands. */
  ResolveOperations(Body body, Rewriter operands) {
    this.body = body;
    this.operands = operands;
    fields = new Fields(body);
    elements = new Elements(body);
    exceptions = new Throws(body);
  }

  static boolean handles(Expr node) {
    return !(node instanceof Expr.Read
        || node instanceof Constant
        || node instanceof Expr.Operation
        || node instanceof Expr.Convert
        || node instanceof Expr.Sequence
        || node instanceof Expr.Asserting
        || Nodes.is(node, ObjectOp.Plain.LITERAL));
  }

  Expr store(Stmt.Store node) {
    List<Expr> parts =
        operands.expressions(List.of(unviewed(node.array()), node.index(), node.value()));
    return hasNoValue(parts) ? never(parts) : elements.store(parts, node.check());
  }

  Expr resolve(Expr node) {
    if (node instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.Attempt attempt) {
      return exceptions.attempt(
          attempt, () -> operands.statements(((Expr.Sequence) e.operand(0)).statements()));
    } else if (node instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.NewArray made) {
      return new NewArrays(body, operands).create(made, e);
    }
    List<Expr> parts = new ArrayList<>();
    for (Node child : Nodes.children(node)) {
      boolean isArray =
          parts.isEmpty() && (node instanceof Expr.Load || node instanceof Expr.Length);
      parts.add(operands.expression(isArray ? unviewed((Expr) child) : (Expr) child));
    }
    return hasNoValue(parts) ? never(parts) : resolve(node, List.copyOf(parts));
  }

  /** The view around an array only told the reader what to expect. */
  private static Expr unviewed(Expr array) {
    return array instanceof Expr.View view ? unviewed(view.operand()) : array;
  }

  static boolean hasNoValue(List<Expr> parts) {
    return parts.stream().anyMatch(part -> part.type() == OpenType.UNKNOWN);
  }

  static Expr never(List<Expr> parts) {
    return Body.after(parts, new Expr.Undefined(OpenType.UNKNOWN));
  }

  private Expr resolve(Expr node, List<Expr> parts) {
    if (node instanceof Expr.Call e) {
      return new Invocations(body).callStatic(e.function(), parts, e.position());
    } else if (node instanceof Expr.OnObjects e) {
      return onObjects(e, parts);
    } else if (node instanceof Expr.Load e) {
      return e.check() == null && parts.get(0).type() instanceof ArrayType
          ? new Expr.Load(parts.get(0), parts.get(1), null)
          : elements.load(
              parts.get(0), parts.get(1), Objects.requireNonNullElse(e.check(), body.line));
    } else if (node instanceof Expr.Length e) {
      return elements.length(
          parts.get(0), e.array() instanceof Expr.View view ? view.position() : body.line);
    } else if (node instanceof Expr.NonZero e) {
      return exceptions.nonZero(
          parts.get(0), new Site.ZeroDivisor(body.shown(e.site().position())));
    } else if (node instanceof Expr.Field e) {
      return fields.component(parts.get(0), e.index());
    } else if (node instanceof Expr.Construct e) {
      return new NewObjects(body).construct(e.type(), parts);
    } else if (node instanceof Expr.View e) {
      return view(e, parts.get(0));
    }
    return new ResolveIntrinsics(body).resolve(node, parts);
  }

  /** An enum and its ordinal, or an argument of an intrinsic. */
  private Expr view(Expr.View node, Expr operand) {
    if (node.type() == Primitive.INT) {
      return new Expr.View(
          Primitive.INT,
          new Unions(body).nonNull(operand, "The constant is null", node.position()),
          node.position());
    }
    return operand.type() == Primitive.INT
        ? new Expr.View(node.type(), operand, node.position())
        : operand;
  }

  private Expr onObjects(Expr.OnObjects node, List<Expr> parts) {
    ObjectOp op = node.op();
    Position at = node.position();
    if (op instanceof ObjectOp.GetField get) {
      return fields.get(parts.get(0), get.field(), at);
    } else if (op instanceof ObjectOp.PutField put) {
      return fields.put(parts, put.field(), at);
    } else if (op instanceof ObjectOp.Dispatch call) {
      return new Invocations(body).dispatch(call, parts, at);
    } else if (op instanceof ObjectOp.New made) {
      return new NewObjects(body).create(made, parts, at);
    } else if (op instanceof ObjectOp.GetStatic get) {
      Expr value = body.copies.link.staticField(get.field(), at).value();
      return value instanceof Expr.Call || value instanceof Expr.OnObjects
          ? operands.expression(value)
          : new HostObjects(body).staticField(get.field(), at);
    } else if (op instanceof ObjectOp.Cast cast) {
      return new TypeTests(body).cast(parts.get(0), cast.className(), at);
    } else if (op instanceof ObjectOp.Caught caught) {
      return new TypeTests(body).known(parts.get(0), caught.className(), at);
    } else if (op instanceof ObjectOp.InstanceOf test) {
      return new TypeTests(body).isInstance(parts.get(0), test.className(), at);
    } else if (op instanceof ObjectOp.Generic generic) {
      return new GenericMethods(body).resolve(generic.name(), parts, at);
    } else if (op instanceof ObjectOp.Refuse refused) {
      return body.refuse(refused.problem());
    }
    return switch ((ObjectOp.Plain) op) {
      case SAME -> new Identity(body).same(parts.get(0), parts.get(1), at);
      case CONCATENATE -> new Strings(body).concatenate(parts, at);
      case THROW -> exceptions.throwing(parts.get(0), at);
      default -> throw Nodes.unexpected(op);
    };
  }
}
