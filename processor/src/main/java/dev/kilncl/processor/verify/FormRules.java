package dev.kilncl.processor.verify;

import static dev.kilncl.processor.verify.Violation.require;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that one function has only the nodes that its {@link Form} admits, in their places. */
final class FormRules {
  private final Function function;
  private final Form form;
  private final Effects effects;
  private final boolean mayCooperate;
  private final boolean isEntry;

  FormRules(Function function, Form form, Effects effects, boolean mayCooperate, boolean isEntry) {
    this.function = function;
    this.form = form;
    this.effects = effects;
    this.mayCooperate = mayCooperate;
    this.isEntry = isEntry;
  }

  void check() {
    for (Variable parameter : function.parameters()) {
      type(parameter.type(), new Expr.Read(parameter));
    }
    for (Stmt statement : function.body()) {
      require(!(statement instanceof Stmt.LoopHint), "no loop starts with this", statement);
      visit(statement, false);
    }
  }

  private void visit(Node node, boolean isInSwitch) {
    Form gone = goneIn(node);
    if (!form.isAtLeast(firstIn(node)) || (gone != null && form.isAtLeast(gone))) {
      throw new Violation("the " + form + " form has no such node", node);
    }
    if (node instanceof Expr expression) {
      type(expression.type(), node);
    } else if (node instanceof Stmt.Declare s) {
      type(s.variable().type(), node);
    }
    if (form.isAtLeast(Form.GATHERED) && isCollective(node)) {
      require(
          mayCooperate && !isInSwitch, "a collective operation is in a helper or a switch", node);
    }
    if (isCollective(node) || node instanceof Stmt.Pause) {
      require(
          node instanceof Stmt.Pause == DeviceTypes.isResumable(function),
          "a function pauses if it has a frame, and only then",
          node);
    }
    if (node instanceof Stmt.NoInline) {
      require(function.body().get(0) == node, "no function starts with this", node);
    }
    List<Node> children = Nodes.children(node);
    if (form.isAtLeast(Form.FLAT)) {
      flat(node, children);
    }
    for (Node child : children) {
      if (child instanceof Stmt.LoopHint) {
        require(
            node instanceof Stmt.Loop loop && loop.body().indexOf(child) == 0,
            "no loop starts with this",
            child);
      }
      visit(child, isInSwitch || node instanceof Stmt.Switch);
    }
  }

  /** The first form that admits a node. */
  private static Form firstIn(Node node) {
    if (node instanceof Expr.Intrinsic e) {
      return firstIn(e.builtin());
    } else if (node instanceof Stmt.Pause) {
      return Form.TURNS;
    } else if (node instanceof Expr.HostValue
        || node instanceof Expr.BuildValue
        || (node instanceof Expr.Operation e && e.operator() == Operator.OPAQUE)) {
      return Form.SCHEDULED;
    } else if (node instanceof Stmt.LoopHint
        || node instanceof Stmt.NoInline
        || (node instanceof Expr.Operation e && e.operator() == Operator.UNFOLDED)) {
      return Form.HINTED;
    }
    return node instanceof Stmt.Catch ? Form.CONVERGENT : Form.READ;
  }

  private static Form firstIn(Builtin builtin) {
    return switch (builtin.kind()) {
      case QUERY, ENTRY -> Form.ENTRY;
      case TURN -> Form.TURNS;
      case RUN -> Form.SCHEDULED;
      default ->
          switch (builtin) {
            case LAUNCH_HAS_FAULTED -> Form.SCHEDULED;
            case HAS_FAULTED, CHECKPOINT, SUB_GROUP_CHECKPOINT, HAS_SUB_GROUPS -> Form.CONVERGENT;
            case OFFSET -> Form.EXPLICIT;
            default -> Form.READ;
          };
    };
  }

  /** The first form that no longer admits a node, if there is one. */
  private static @Nullable Form goneIn(Node node) {
    if (node instanceof Expr.OnObjects
        || node instanceof Expr.Allocate
        || (node instanceof Expr.Intrinsic e && e.builtin().kind() == Builtin.Kind.PLACE)) {
      return Form.RESOLVED;
    } else if (node instanceof Expr.Sequence
        || node instanceof Expr.Within
        || node instanceof Expr.NonZero
        || (node instanceof Expr.Load load && load.check() != null)
        || (node instanceof Stmt.Store store && store.check() != null)) {
      return Form.FLAT;
    }
    return node instanceof Expr.NewArray array && array.type().isShared() ? Form.EXPLICIT : null;
  }

  private void type(Type type, Node node) {
    require(
        type != Primitive.UINT || form.isAtLeast(Form.ENTRY),
        "a uint comes before the entries",
        node);
    if (type instanceof Primitive || !form.isAtLeast(Form.RESOLVED)) {
      return;
    }
    require(
        type instanceof ArrayType || type instanceof RecordType, "a type is not resolved", node);
    if (type instanceof ArrayType array) {
      require(!array.origins().isEmpty(), "an array has no origin", node);
      require(
          !array.isMemory() || form.isAtLeast(Form.SCHEDULED),
          "memory comes before the scheduled form",
          node);
      type(array.element(), node);
    } else if (type instanceof RecordType record) {
      record.components().forEach(component -> type(component.type(), node));
    }
  }

  private static boolean isCollective(Node node) {
    return (node instanceof Expr.Intrinsic e && e.builtin().isCollective())
        || (node instanceof Expr.NewArray array && array.type().isShared());
  }

  private static boolean isInTurns(Node node) {
    return node instanceof Stmt.Pause
        || (node instanceof Expr.Intrinsic e && e.builtin().kind() == Builtin.Kind.TURN);
  }

  private void flat(Node node, List<Node> children) {
    if (node instanceof Stmt.Declare || node instanceof Stmt.Evaluate) {
      return;
    }
    for (Node child : children) {
      if (child instanceof Expr
          && !(isEntry && child instanceof Expr.Call)
          && (child instanceof Expr.NewArray || effects.faults(child) || effects.writes(child))) {
        require(
            form.isAtLeast(Form.CONVERGENT)
                && node instanceof Stmt.If
                && (isCollective(child) || isInTurns(child)),
            "an effect has no statement of its own",
            node);
      }
    }
    if (node instanceof Stmt.Loop loop) {
      for (Stmt update : loop.update()) {
        require(update instanceof Stmt.Assign, "a loop's update is no assignment", update);
      }
    }
  }
}
