package dev.kilncl.processor.heap;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives each place that makes objects as many slots as it can have in use at once. Most need one,
 * and their fields are then plain variables. A place in a loop needs one more for each reference to
 * its objects that is live there.
 */
final class AllocateObjects extends Rewriter {
  /** What a slot is taken to need at least, with its mark. */
  private static final int LEAST_SLOT_BYTES = 16;

  private final Locals locals;
  private final Map<ObjectType, Slots> slots = new LinkedHashMap<>();

  /** The places that may have more objects in use than they have slots. */
  private final Set<ObjectType> scarce = new HashSet<>();

  private final Function lowered;

  /** How many of its first statements declare the arrays of the slots. */
  private final int arrays;

  private final Liveness liveness;

  private AllocateObjects(
      Function function,
      Map<ObjectType, ObjectLayout> layouts,
      Map<ObjectType, Integer> counts,
      Map<ObjectType, ObjectType> sharing,
      int room) {
    locals = new Locals(function);
    List<Stmt> body = new ArrayList<>();
    counts.forEach(
        (type, count) -> {
          ObjectLayout layout = requireNonNull(layouts.get(type));
          Slots shared = slots.get(sharing.get(type));
          slots.put(
              type,
              shared == null
                  ? new Slots(type, layout, count, room, locals, body)
                  : new Slots(type, layout, shared));
        });
    arrays = body.size();
    body.addAll(statements(function.body()));
    lowered = function.withBody(body);
    Set<Variable> fields = fields();
    liveness =
        new Liveness(
            body,
            variable -> fields.contains(variable) || References.isHeld(variable.type()),
            AllocateObjects::isAllocation);
  }

  /**
   * Each allocation must be the whole value of a declaration.
   *
   * @param room the bytes for each place whose objects have no bound
   */
  static Function run(
      Function function, Map<ObjectType, ObjectLayout> layouts, Tags tags, int room) {
    Map<ObjectType, Integer> counts = new LinkedHashMap<>();
    function
        .types()
        .filter(ObjectType.class::isInstance)
        .forEach(type -> counts.put((ObjectType) type, 1));
    if (counts.isEmpty()) {
      return function;
    }
    // A field may name objects that no code here gets to.
    List<ObjectType> pending = new ArrayList<>(counts.keySet());
    while (!pending.isEmpty()) {
      for (Type part :
          requireNonNull(layouts.get(pending.remove(0))).types.stream()
              .flatMap(Type::parts)
              .toList()) {
        if (part instanceof ObjectType type && counts.putIfAbsent(type, 1) == null) {
          pending.add(type);
        }
      }
    }
    while (true) {
      AllocateObjects pass = new AllocateObjects(function, layouts, counts, Map.of(), room);
      if (!pass.grow(counts, room)) {
        Map<ObjectType, ObjectType> sharing =
            CoalesceSlots.run(pass.lowered, pass.slots.values(), pass.liveness);
        return (sharing.isEmpty()
                ? pass
                : new AllocateObjects(function, layouts, counts, sharing, room))
            .finish(tags, pass.scarce);
      }
    }
  }

  static boolean isAllocation(Stmt statement) {
    return statement instanceof Stmt.Declare s
        && s.value() != null
        && Nodes.is(s.value(), ObjectOp.Plain.ALLOCATE);
  }

  private Set<Variable> fields() {
    Set<Variable> fields = new LinkedHashSet<>();
    slots.values().forEach(each -> fields.addAll(each.variables));
    return fields;
  }

  private Slots of(Expr object) {
    return requireNonNull(slots.get((ObjectType) object.type()));
  }

  /** Returns whether some place needs more slots than it has, and may have them. */
  private boolean grow(Map<ObjectType, Integer> counts, int room) {
    boolean hasGrown = false;
    for (Stmt.Declare made :
        FindOutliving.inLoops(lowered, value -> Nodes.is(value, ObjectOp.Plain.ALLOCATE))) {
      Slots own = of(new Expr.Read(made.variable()));
      long needed =
          1
              + liveness.after(made).stream()
                  .mapToLong(holder -> References.count(holder.type(), own.type))
                  .sum();
      ObjectLayout layout = own.layout;
      long bytes =
          layout.isArray
              ? (long) layout.length() * layout.type(ObjectLayout.ELEMENTS).bytes()
              : layout.types.stream().mapToLong(Type::bytes).sum();
      long most = Math.max(Slots.MOST_IN_VARIABLES, room / Math.max(LEAST_SLOT_BYTES, bytes));
      if (needed > own.count) {
        scarce.add(own.type);
      }
      if (needed > own.count && own.count < most) {
        // Spare slots make collections rare. Objects that hold each other need more with each one.
        long wanted =
            needed <= Slots.MOST_IN_VARIABLES
                ? needed
                : own.isPool() ? 2 * needed : needed + needed / 4;
        counts.put(own.type, (int) Math.min(wanted, most));
        hasGrown = true;
      } else if (needed > own.count && !own.isPool()) {
        counts.put(own.type, Slots.MOST_IN_VARIABLES + 1);
        hasGrown = true;
      }
    }
    for (Slots own : slots.values()) {
      if (!own.isPool() && startsChain(own)) {
        counts.put(own.type, Slots.MOST_IN_VARIABLES + 1);
        hasGrown = true;
      }
    }
    return hasGrown;
  }

  /**
   * The fields of an object outside a pool count as live while any reference may be to it. The
   * first link of a queue would so keep all later ones.
   */
  private boolean startsChain(Slots first) {
    return !first.layout.isArray
        && slots.values().stream()
            .anyMatch(
                link ->
                    link.isPool()
                        && link.holds(link)
                        && first.holds(link)
                        && link.type.className().equals(first.type.className()));
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    if (!(copy instanceof Expr.OnObjects e)
        || !(e.op() instanceof ObjectOp.Get || e.op() instanceof ObjectOp.Put)) {
      return copy;
    }
    Slots own = of(e.operand(0));
    List<Stmt> out = new ArrayList<>();
    List<Expr> operands = new ArrayList<>();
    for (Expr operand : e.operands()) {
      boolean isUsedOnce =
          own.count == 1
              && operand == e.operand(e.operands().size() - 1)
              && !operands.isEmpty()
              && (operands.size() == 1 || Exprs.isLeaf(operands.get(1)));
      boolean isUnused = own.count == 1 && operands.isEmpty() && Exprs.isWhollyPure(operand);
      operands.add(
          isUsedOnce || isUnused || operand instanceof Constant
              ? operand
              : locals.hold("value", operand, out));
    }
    // A single slot needs no number, but its object is in use as long as code reaches it.
    out.add(new Stmt.Evaluate(operands.get(0)));
    Expr slot = new Expr.View(Primitive.INT, operands.get(0), e.position());
    Expr index = operands.get(Math.min(1, operands.size() - 1));
    if (e.op() instanceof ObjectOp.Put put) {
      own.set(put.field(), slot, index, operands.get(operands.size() - 1), out);
      return new Expr.Sequence(out, Constant.NOTHING);
    }
    return Exprs.after(out, own.get(((ObjectOp.Get) e.op()).field(), slot, index));
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    if (isAllocation(node)
        && node instanceof Stmt.Declare s
        && s.value() instanceof Expr.OnObjects made) {
      Expr length =
          made.operands().isEmpty()
              ? Constant.of(0)
              : locals.hold("length", expression(made.operand(0)), out);
      out.add(
          new Stmt.Declare(
              s.variable(),
              new Expr.OnObjects(made.op(), made.type(), List.of(length), made.position())));
      of(made)
          .clear(
              new Expr.View(Primitive.INT, new Expr.Read(s.variable()), made.position()),
              length,
              out);
    } else if (node instanceof Stmt.Declare s
        && s.value() == null
        && References.isHeld(s.variable().type())) {
      // The collector may look at it before the code does.
      out.add(new Stmt.Declare(s.variable(), new Expr.Undefined(s.variable().type())));
    } else if (node instanceof Stmt.Evaluate s
        && expression(s.value()) instanceof Expr.Sequence effect
        && effect.value() instanceof Constant) {
      out.addAll(effect.statements());
    } else {
      super.append(node, out);
    }
  }

  private Function finish(Tags tags, Set<ObjectType> scarce) {
    List<Stmt> body = new ArrayList<>(lowered.body().subList(0, arrays));
    Collector collector = new Collector(slots, scarce, tags, locals, body);
    List<Stmt> code =
        new SinkDeclarations(liveness)
            .run(
                new Rewriter() {
                  @Override
                  public Expr expression(Expr node) {
                    return node;
                  }

                  @Override
                  protected void append(Stmt node, List<Stmt> out) {
                    if (isAllocation(node)
                        && node instanceof Stmt.Declare s
                        && s.value() instanceof Expr.OnObjects made) {
                      Expr slot =
                          collector.allocate(
                              of(made),
                              made.operand(0),
                              liveness.after(node),
                              made.position(),
                              out);
                      out.add(
                          new Stmt.Declare(
                              s.variable(), new Expr.View(made.type(), slot, made.position())));
                    } else {
                      super.append(node, out);
                    }
                  }
                }.statements(lowered.body().subList(arrays, lowered.body().size())),
                fields());
    body.addAll(new DropUses().statements(code));
    return lowered.withBody(List.copyOf(body));
  }

  /** Drops the statements that only showed the liveness of a reference. */
  private static final class DropUses extends Rewriter {
    @Override
    public Expr expression(Expr node) {
      Expr copy = super.expression(node);
      return copy instanceof Expr.Sequence e ? Exprs.after(e.statements(), e.value()) : copy;
    }

    @Override
    protected void append(Stmt node, List<Stmt> out) {
      if (!(node instanceof Stmt.Evaluate s && Exprs.isWhollyPure(s.value()))) {
        super.append(node, out);
      }
    }
  }
}
