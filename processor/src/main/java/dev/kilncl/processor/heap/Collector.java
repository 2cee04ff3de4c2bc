package dev.kilncl.processor.heap;

import static dev.kilncl.processor.ir.Operator.GREATER;
import static dev.kilncl.processor.ir.Operator.GREATER_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.OR;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes the code that finds a free slot. A pool hands its slots out in order. When it gets to its
 * end, it marks those that the live variables lead to, and starts again with the others.
 */
final class Collector {
  private static final int MAX_SIZE = 100_000;

  /** A pool's marks, its number of slots, and the slot that it tries next. */
  private record Pool(Expr marks, Expr count, Expr.Read next, @Nullable Space space) {}

  private final Map<ObjectType, Slots> slots;
  private final Map<Slots, Pool> pools = new LinkedHashMap<>();
  private final Set<ObjectType> scarce;
  private final Tags tags;
  private final Locals locals;
  private int size;

  /** Adds the declarations of the pools. */
  Collector(
      Map<ObjectType, Slots> slots,
      Set<ObjectType> scarce,
      Tags tags,
      Locals locals,
      List<Stmt> out) {
    this.scarce = scarce;
    this.slots = slots;
    this.tags = tags;
    this.locals = locals;
    for (Slots each : slots.values()) {
      if (each.isPool()) {
        ArrayType type =
            new ArrayType(
                Primitive.BOOLEAN,
                List.of(new Origin.Fixed(each.type.site() + " marks", false, each.count)));
        Expr marks =
            locals.hold("marks", new Expr.NewArray(type, List.of(), each.layout.position), out);
        Space space = each.starts == null ? null : new Space(each, each.starts, locals, out);
        pools.put(
            each,
            new Pool(
                marks,
                count(each, marks, space, out),
                locals.hold("next", Constant.of(0), out),
                space));
      }
    }
  }

  /** Returns the number of a slot that none of the live variables leads to. */
  Expr allocate(Slots own, Expr length, List<Variable> live, Position at, List<Stmt> out) {
    Expr room =
        own.layout.hasFixedSize()
            ? Constant.of(0)
            : locals.hold("room", room(own, own.arrayOf(ObjectLayout.ELEMENTS), length, at), out);
    if (!own.layout.hasFixedSize()) {
      out.add(when(op(length, GREATER, room), List.of(outOfMemory(own, at))));
    }
    Pool pool = pools.get(own);
    if (own.count == 1) {
      return Constant.of(0);
    } else if (pool == null) {
      Expr.Read used = locals.hold("used", Constant.of(0), out);
      visit(
          live,
          at,
          out,
          (type, slot, code) -> {
            if (type.equals(own.type)) {
              code.add(
                  assign(
                      used,
                      Exprs.apply(
                          OR, used, Exprs.apply(Operator.SHIFT_LEFT, Constant.of(1), slot))));
            }
          },
          variable -> false);
      return Exprs.apply(Operator.NUMBER_OF_TRAILING_ZEROS, Exprs.apply(Operator.NOT, used));
    }
    Expr end = pool.count;
    Space space = pool.space;
    Expr isFull =
        Exprs.or(
            op(pool.next, GREATER_OR_EQUAL, end),
            space == null ? Constant.FALSE : space.lacks(length, room));
    out.add(skipMarked(pool, end));
    List<Stmt> collection = new ArrayList<>();
    collect(own, live, at, collection);
    size += Nodes.find(Node.class, collection).size();
    if (size > MAX_SIZE) {
      throw new Refusal(
          Code.TOO_LARGE,
          "Collecting this kernel's objects takes over " + MAX_SIZE + " operations",
          at);
    }
    collection.add(skipMarked(pool, end));
    collection.add(when(isFull, List.of(outOfMemory(own, at))));
    out.add(when(isFull, collection));
    Expr slot = locals.hold("slot", pool.next, out);
    out.addAll(space == null ? List.of() : space.append(slot, length));
    out.add(advance(pool.next, Constant.of(1)));
    return slot;
  }

  /** The elements of the arrays of any length that can hold such objects. */
  private List<Expr> holders(Slots own) {
    return slots.values().stream()
        .filter(holder -> !holder.layout.hasFixedSize() && holder.holds(own))
        .map(holder -> holder.arrayOf(ObjectLayout.ELEMENTS))
        .toList();
  }

  /** Whether a launch that lengthens the arrays that refer to a pool gives that more slots too. */
  private boolean grows(Slots own) {
    return scarce.contains(own.type) && !holders(own).isEmpty();
  }

  private Expr count(Slots own, Expr marks, @Nullable Space space, List<Stmt> out) {
    if (!grows(own)) {
      return Constant.of(own.count);
    }
    // With two slots for each reference, collections stay rare.
    Position at = own.layout.position;
    List<Expr> arrays = new ArrayList<>(own.arraysBySlot());
    arrays.addAll(space == null ? List.of() : List.of(space.order));
    Expr count = room(own, marks, Constant.of(2), at);
    for (Expr array : arrays) {
      int each = (int) (((ArrayType) array.type()).fixedSize() / own.count);
      count =
          op(
              count,
              Operator.MIN,
              op(room(own, array, Constant.of(2 * each), at), Operator.DIVIDE, each));
    }
    return locals.hold("slots", count, out);
  }

  private Expr room(Slots own, Expr array, Expr length, Position at) {
    List<Expr> operands =
        new ArrayList<>(
            List.of(array, length, Constant.of(grows(own) ? Integer.MAX_VALUE : own.count)));
    operands.addAll(holders(own));
    return new Expr.Intrinsic(Builtin.ROOM, Primitive.INT, List.copyOf(operands), at);
  }

  private Stmt skipMarked(Pool pool, Expr end) {
    Expr isMarked = Exprs.and(op(pool.next, LESS, end), load(pool.marks, pool.next));
    return new Stmt.Loop(
        locals.label("loop"),
        true,
        isMarked,
        List.of(advance(pool.next, Constant.of(1))),
        List.of());
  }

  private static Stmt outOfMemory(Slots own, Position at) {
    String limit =
        own.layout.hasFixedSize()
            ? "no room for more objects"
            : own.count > 1
                ? "no room for so many arrays or elements"
                : "no room for so long an array";
    String text =
        "A work-item has "
            + limit
            + " from this place. Pass larger scratch memory as an array parameter";
    return new Stmt.Fault(Site.thrown(at, OutOfMemoryError.class, text), List.of());
  }

  private Expr.Read variable(String name) {
    return new Expr.Read(locals.variable(name, Primitive.INT));
  }

  /** Marks a pool anew, and all pools whose objects can lead to its own. */
  private void collect(Slots own, List<Variable> live, Position at, List<Stmt> out) {
    Set<Slots> involved = new LinkedHashSet<>(List.of(own));
    for (int size = 0; size < involved.size(); ) {
      size = involved.size();
      pools.keySet().stream()
          .filter(holder -> holdsAny(holder, involved))
          .toList()
          .forEach(involved::add);
    }
    for (Slots each : involved) {
      Pool pool = requireNonNull(pools.get(each));
      Expr.Read slot = variable("slot");
      out.add(counting(locals, slot, pool.count, List.of(store(pool.marks, slot, Constant.FALSE))));
      out.add(assign(pool.next, Constant.of(0)));
    }
    visit(
        live,
        at,
        out,
        (type, slot, code) -> {
          Expr marks = marks(type, involved);
          code.addAll(marks == null ? List.of() : List.of(store(marks, slot, Constant.TRUE)));
        },
        array -> pools.keySet().stream().anyMatch(holder -> holder.owns(array)));
    Expr.Read more = locals.hold("more", Constant.TRUE, out);
    Action mark =
        (type, slot, code) -> {
          Expr marks = marks(type, involved);
          if (marks != null) {
            code.add(assign(more, Exprs.or(more, Exprs.not(load(marks, slot)))));
            code.add(store(marks, slot, Constant.TRUE));
          }
        };
    List<Stmt> round = new ArrayList<>(List.of(assign(more, Constant.FALSE)));
    Map<Type, List<Field>> fields = new LinkedHashMap<>();
    for (Slots holder : involved) {
      for (int field = 0; field < holder.layout.types.size(); field++) {
        Type type = holder.layout.type(field);
        if (involved.stream().anyMatch(held -> References.count(type, held.type) > 0)) {
          fields.computeIfAbsent(type, unused -> new ArrayList<>()).add(new Field(holder, field));
        }
      }
    }
    fields.forEach((type, alike) -> round.add(follow(type, alike, mark, at)));
    out.add(new Stmt.Loop(locals.label("loop"), true, more, round, List.of()));
    for (Slots each : involved) {
      Pool pool = requireNonNull(pools.get(each));
      if (pool.space != null) {
        pool.space.compact(pool.marks, out);
      }
    }
  }

  private @Nullable Expr marks(ObjectType type, Set<Slots> involved) {
    Slots target = slots.get(type);
    return involved.contains(target) ? requireNonNull(pools.get(target)).marks : null;
  }

  private static boolean holdsAny(Slots holder, Set<Slots> some) {
    return some.stream().anyMatch(holder::holds);
  }

  /** A field of a pool's objects, or the elements of its arrays. */
  private record Field(Slots holder, int number) {}

  /**
   * Applies an action to what some fields of the marked objects hold. They take turns in one loop,
   * since the action has code for each class of their type.
   */
  private Stmt follow(Type type, List<Field> fields, Action action, Position at) {
    Expr.Read turn = variable("turn");
    Expr.Read slot = variable("slot");
    Expr.Read index = variable("index");
    Expr count = Constant.of(0);
    Expr length = Constant.of(0);
    Expr held = Slots.zero(type, at);
    for (int i = 0; i < fields.size(); i++) {
      Slots holder = fields.get(i).holder;
      Pool pool = requireNonNull(pools.get(holder));
      Expr isOwn = i == 0 ? Constant.TRUE : op(turn, Operator.EQUAL, i);
      Expr each = holder.layout.isArray ? holder.length(slot) : Constant.of(1);
      count = Exprs.conditional(isOwn, pool.count, count);
      length =
          Exprs.conditional(
              isOwn, Exprs.conditional(load(pool.marks, slot), each, Constant.of(0)), length);
      held = Exprs.conditional(isOwn, holder.get(fields.get(i).number, slot, index), held);
    }
    List<Stmt> element = new ArrayList<>();
    apply(locals.hold("held", held, element), action, at, element);
    Stmt object = counting(locals, index, length, element);
    return counting(
        locals,
        turn,
        Constant.of(fields.size()),
        List.of(counting(locals, slot, count, List.of(object))));
  }

  /** Adds the code for one reference. */
  private interface Action {
    void add(ObjectType type, Expr slot, List<Stmt> out);
  }

  private void visit(
      List<Variable> live,
      Position at,
      List<Stmt> out,
      Action action,
      Predicate<Variable> isSkipped) {
    for (Variable variable : live) {
      Expr value = new Expr.Read(variable);
      if (!(variable.type() instanceof ArrayType array)) {
        apply(value, action, at, out);
      } else if (References.isHeld(array) && !isSkipped.test(variable)) {
        Expr.Read index = variable("index");
        List<Stmt> round = new ArrayList<>();
        apply(load(value, index), action, at, round);
        if (!round.isEmpty()) {
          Expr length =
              slots.values().stream()
                  .filter(
                      own ->
                          !own.layout.hasFixedSize()
                              && Nodes.isRead(own.arrayOf(ObjectLayout.ELEMENTS), variable))
                  .map(own -> room(own, value, Constant.of(0), at))
                  .findAny()
                  .orElse(new Expr.Length(value));
          out.add(counting(locals, index, length, round));
        }
      }
    }
  }

  private void apply(Expr value, Action action, Position at, List<Stmt> out) {
    References.visit(
        value,
        Constant.TRUE,
        tags,
        at,
        (type, isThere, slot) -> {
          List<Stmt> code = new ArrayList<>();
          action.add(type, slot, code);
          out.addAll(
              code.isEmpty() || isThere instanceof Constant ? code : List.of(when(isThere, code)));
        });
  }
}
