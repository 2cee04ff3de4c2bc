package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Constants;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Applies a kernel's group size, and the kind of each team, to intrinsics and array sizes. */
final class ResolveTeams {
  private static final Constant SIZE = Constant.of(Teams.SUB_GROUP_SIZE);

  private final KernelSpec kernel;
  private final Constants constants;
  private final Locals locals;

  ResolveTeams(KernelSpec kernel, Constants constants, Locals locals) {
    this.kernel = kernel;
    this.constants = constants;
    this.locals = locals;
  }

  Expr array(Expr.Allocate node) {
    Constant length = constants.of(node.length());
    if (length == null || length.bits() < 0) {
      String why = length == null ? "known only at run time" : "negative";
      throw new Refusal(Code.ARRAY_CREATION, "This shared array's size is " + why, node.position());
    }
    Origin origin = new Origin.Shared(node.id(), (int) length.bits());
    ArrayType type = new ArrayType(node.type().element(), List.of(origin));
    return new Expr.NewArray(type, List.of(), node.position());
  }

  Expr intrinsic(Expr.Intrinsic node) {
    Builtin.Kind kind = node.builtin().kind();
    if (kind == Builtin.Kind.TILE && kernel.groupItems() % Teams.SUB_GROUP_SIZE != 0) {
      throw new Refusal(
          Code.COLLECTIVE,
          "A group of "
              + kernel.groupItems()
              + " work-items is no multiple of "
              + Teams.SUB_GROUP_SIZE,
          node.position());
    } else if (kind != Builtin.Kind.PLACE && kind != Builtin.Kind.TEAM) {
      return node;
    }
    Expr team = node.operands().get(0);
    if (!Teams.isTeam(team.type())) {
      throw new Refusal(
          Code.COLLECTIVE,
          "This call needs one team, and can get a work-item or a sub-group",
          node.position());
    }
    List<Stmt> first = new ArrayList<>();
    boolean isPlain = isPlain(team) && Nodes.assigned(node.operands()).isEmpty();
    Expr held = isPlain ? team : locals.hold("team", team, first);
    Expr value = kind == Builtin.Kind.TEAM ? collective(node) : place(node, held, first);
    return first.isEmpty() ? value : new Expr.Sequence(List.copyOf(first), value);
  }

  private static boolean isPlain(Expr team) {
    return Nodes.find(Expr.class, team).stream()
        .allMatch(
            e -> e instanceof Expr.Read || e instanceof Expr.Field || e instanceof Expr.Construct);
  }

  private Expr collective(Expr.Intrinsic node) {
    List<Expr> operands = new ArrayList<>(node.operands());
    operands.set(
        0, operands.get(0).type().equals(Teams.SUB_GROUP) ? Constant.TRUE : Constant.FALSE);
    if (node.builtin().folds()) {
      operands.set(1, operation(node));
    }
    return new Expr.Intrinsic(node.builtin(), node.type(), List.copyOf(operands), node.position());
  }

  private Constant operation(Expr.Intrinsic node) {
    Constant ordinal = constants.of(node.operands().get(1));
    if (ordinal == null) {
      throw new Refusal(
          Code.COLLECTIVE, "This Reduction is known only at run time", node.position());
    }
    Optional<Reducer> reducer = Reducer.ofOrdinal((int) ordinal.bits());
    if (reducer.isEmpty() || !reducer.get().accepts(node.primitive())) {
      throw new Refusal(
          Code.COLLECTIVE,
          reducer.map(Reducer::name).orElse("NONE") + " cannot fold a " + node.type(),
          node.position());
    }
    return ordinal;
  }

  private Expr place(Expr.Intrinsic node, Expr team, List<Stmt> first) {
    boolean isSubGroup = team.type().equals(Teams.SUB_GROUP);
    Expr item =
        team instanceof Expr.Construct made && isSubGroup
            ? made.components().get(0)
            : new Expr.Field(Primitive.INT, team, isSubGroup ? 0 : Teams.INDEX);
    Constant items = Constant.of(kernel.groupItems());
    return switch (node.builtin()) {
      case SUB_GROUP -> new Expr.Construct(Teams.SUB_GROUP, List.of(item));
      case ID ->
          Exprs.apply(
              Operator.SHIFT_RIGHT,
              item,
              Constant.of(Integer.numberOfTrailingZeros(Teams.SUB_GROUP_SIZE)));
      case ITEM_INDEX ->
          isSubGroup
              ? Exprs.apply(Operator.AND, item, Constant.of(Teams.SUB_GROUP_SIZE - 1))
              : item;
      case ITEM_COUNT -> isSubGroup ? subGroupCount(item, items) : items;
      default -> alongDimension(node, team, first);
    };
  }

  private Expr subGroupCount(Expr item, Constant items) {
    Expr start = Exprs.apply(Operator.AND, item, Constant.of(-Teams.SUB_GROUP_SIZE));
    return kernel.groupItems() % Teams.SUB_GROUP_SIZE == 0
        ? SIZE
        : Exprs.apply(Operator.MIN, SIZE, Exprs.apply(Operator.SUBTRACT, items, start));
  }

  private Expr alongDimension(Expr.Intrinsic node, Expr workItem, List<Stmt> first) {
    Builtin place = node.builtin();
    Constant known = constants.of(node.operands().get(1));
    Expr dimension =
        known != null ? known : locals.hold("dimension", node.operands().get(1), first);
    Expr value = Constant.of(place.name().endsWith("_ID") ? 0 : 1);
    for (int d = Teams.DIMENSIONS - 1; d >= 0; d--) {
      Expr along =
          place == Builtin.LOCAL_SIZE
              ? Constant.of(kernel.groupSize(d))
              : Teams.place(workItem, place, d);
      value =
          Exprs.conditional(Exprs.apply(Operator.EQUAL, dimension, Constant.of(d)), along, value);
    }
    return value;
  }
}
