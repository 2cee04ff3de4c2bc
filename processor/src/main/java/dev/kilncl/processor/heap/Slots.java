package dev.kilncl.processor.heap;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The memory for the objects of one {@link ObjectType}. A few objects have variables for their
 * fields, which stay in registers. More, and all arrays, have an array for each field.
 */
final class Slots {
  static final int MOST_IN_VARIABLES = 4;

  final ObjectType type;
  final ObjectLayout layout;
  final int count;

  /** The variables that hold the fields of single objects. */
  final Set<Variable> variables = new LinkedHashSet<>();

  /** For a pool of arrays whose lengths differ, where the elements of each start. */
  final @Nullable Expr starts;

  /** For each field, a variable for each slot, or one array. */
  private final List<List<Expr>> fields = new ArrayList<>();

  private final Locals locals;

  /** Adds the declarations of its arrays. Arrays of any length together take {@code room} bytes. */
  Slots(ObjectType type, ObjectLayout layout, int count, int room, Locals locals, List<Stmt> out) {
    this.type = type;
    this.layout = layout;
    this.count = count;
    this.locals = locals;
    long elements =
        !layout.isArray
            ? 0
            : layout.hasFixedSize()
                ? (long) count * layout.length()
                : room / layout.type(ObjectLayout.ELEMENTS).bytes();
    int capacity = (int) Math.min(elements, Integer.MAX_VALUE);
    starts =
        layout.hasFixedSize() || count == 1
            ? null
            : array("starts", Primitive.INT, count, layout.position, locals, out);
    for (int field = 0; field < layout.types.size(); field++) {
      String name = layout.names.get(field);
      List<Expr> places = new ArrayList<>();
      if (isElements(field) || isPool()) {
        boolean isNeeded = isElements(field) || !layout.isArray || !layout.hasFixedSize();
        places.add(
            isNeeded
                ? array(
                    name,
                    layout.type(field),
                    isElements(field) ? capacity : count,
                    layout.position,
                    locals,
                    out)
                : Constant.of(layout.length()));
      } else {
        for (int slot = 0; slot < count; slot++) {
          Variable variable = locals.variable(name, layout.type(field));
          variables.add(variable);
          places.add(new Expr.Read(variable));
        }
      }
      fields.add(places);
    }
  }

  /** The one slot of objects that are never in use together with those of another place. */
  Slots(ObjectType type, ObjectLayout layout, Slots shared) {
    this.type = type;
    this.layout = layout;
    count = 1;
    starts = null;
    locals = shared.locals;
    fields.addAll(shared.fields);
  }

  /** Declares a local array, which is zeroed only if the collector may look at it. */
  static Expr array(
      String name, Type element, int length, Position at, Locals locals, List<Stmt> out) {
    Variable variable = locals.variable(name, element);
    Origin origin =
        new Origin.Fixed(
            at.className() + "#" + at.method() + ":" + at.line() + " " + name + variable.number(),
            false,
            length);
    ArrayType type = new ArrayType(element, List.of(origin));
    return locals.hold(
        name,
        new Expr.NewArray(
            type,
            List.of(References.isHeld(element) ? zero(element, at) : new Expr.Undefined(element)),
            at),
        out);
  }

  /** Zero or null. */
  static Expr zero(Type type, Position at) {
    return type instanceof Primitive
        ? Exprs.zero(type)
        : new Expr.View(type, new Expr.Undefined(OpenType.UNKNOWN), at);
  }

  /** Whether a collector finds the free slots. */
  boolean isPool() {
    return count > (layout.hasFixedSize() ? MOST_IN_VARIABLES : 1);
  }

  /** Whether a field or an element of these may refer to one of those. */
  boolean holds(Slots others) {
    return layout.types.stream().anyMatch(field -> References.count(field, others.type) > 0);
  }

  private boolean isElements(int field) {
    return layout.isArray && field == ObjectLayout.ELEMENTS;
  }

  /** The array of a field that has one. */
  Expr arrayOf(int field) {
    return fields.get(field).get(0);
  }

  /** The arrays of a pool that have the same number of elements for each slot. */
  List<Expr> arraysBySlot() {
    if (starts != null) {
      return List.of(starts, arrayOf(ObjectLayout.LENGTH));
    }
    return fields.stream()
        .map(places -> places.get(0))
        .filter(place -> place.type() instanceof ArrayType array && array.fixedSize() > 0)
        .toList();
  }

  /** Whether the collector looks into an array only for the objects that are in use. */
  boolean owns(Variable array) {
    return isPool() && fields.stream().anyMatch(places -> Nodes.isRead(places.get(0), array));
  }

  Expr length(Expr slot) {
    return layout.hasFixedSize()
        ? Constant.of(layout.length())
        : get(ObjectLayout.LENGTH, slot, slot);
  }

  private Expr place(int field, Expr slot, Expr index) {
    if (!isElements(field) || count == 1) {
      return isElements(field) ? index : slot;
    }
    return op(
        starts == null ? op(slot, MULTIPLY, layout.length()) : load(starts, slot), ADD, index);
  }

  /** The slot may be used twice. The index counts for an array's elements. */
  Expr get(int field, Expr slot, Expr index) {
    List<Expr> places = fields.get(field);
    if (isElements(field) || isPool()) {
      return load(places.get(0), place(field, slot, index));
    }
    Expr value = places.get(0);
    for (int other = 1; other < count; other++) {
      value = Exprs.conditional(op(slot, EQUAL, other), places.get(other), value);
    }
    return value;
  }

  /** So may the value. */
  void set(int field, Expr slot, Expr index, Expr value, List<Stmt> out) {
    List<Expr> places = fields.get(field);
    if (isElements(field) || isPool()) {
      out.add(store(places.get(0), place(field, slot, index), value));
      return;
    }
    for (int each = 0; each < count; each++) {
      Expr.Read place = (Expr.Read) places.get(each);
      out.add(
          assign(
              place, count == 1 ? value : Exprs.conditional(op(slot, EQUAL, each), value, place)));
    }
  }

  /** Zeroes a new object, or gives a new array its length and zeroes that. */
  void clear(Expr slot, Expr length, List<Stmt> out) {
    for (int field = 0; !layout.isArray && field < layout.types.size(); field++) {
      set(field, slot, slot, zero(layout.type(field), layout.position), out);
    }
    if (layout.isArray) {
      if (!layout.hasFixedSize()) {
        set(ObjectLayout.LENGTH, slot, slot, length, out);
      }
      Expr.Read index = new Expr.Read(locals.variable("zeroed", Primitive.INT));
      List<Stmt> round = new ArrayList<>();
      set(
          ObjectLayout.ELEMENTS,
          slot,
          index,
          zero(layout.type(ObjectLayout.ELEMENTS), layout.position),
          round);
      out.add(counting(locals, index, length, round));
    }
  }
}
