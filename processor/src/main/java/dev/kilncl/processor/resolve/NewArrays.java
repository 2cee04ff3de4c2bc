package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.heap.ObjectLayout;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import dev.kilncl.processor.read.Rectangle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Makes local arrays, each in the cheapest form that its uses allow: a rectangle of constant size,
 * a list of objects that is only read, or objects in slots.
 */
final class NewArrays {
  /** Reading a longer list would take too many tests. */
  private static final int LONGEST_LIST = 32;

  private final Body body;
  private final Rewriter operands;

  /** Takes what types the operands. */
  NewArrays(Body body, Rewriter operands) {
    this.body = body;
    this.operands = operands;
  }

  /** The places that have made the rectangles that a value can be or hold. */
  static List<String> places(Type type) {
    return type.allOrigins()
        .filter(origin -> origin instanceof Origin.Fixed fixed && !fixed.isTable())
        .map(origin -> place((Origin.Fixed) origin))
        .toList();
  }

  static String place(Origin.Fixed origin) {
    return origin.id().substring(0, origin.id().lastIndexOf('@'));
  }

  /** Takes the operation as it has been read. */
  Expr create(ObjectOp.NewArray made, Expr.OnObjects node) {
    Position at = node.position();
    Rectangle shape =
        made.listsElements() && !body.choices.isInSlots(made.id()) ? Rectangle.of(node) : null;
    if (shape != null && !(shape.type() instanceof OpenType)) {
      List<Expr> elements = operands.expressions(shape.elements());
      if (ResolveOperations.hasNoValue(elements)) {
        return ResolveOperations.never(elements);
      } else if (elements.stream().allMatch(element -> element.type().equals(shape.type()))) {
        return new Expr.NewArray(shape.typed(body.site(made.id()), false), elements, at);
      }
      body.choices.putInSlots(List.of(made.id()));
    }
    List<Expr> parts = operands.expressions(node.operands());
    if (ResolveOperations.hasNoValue(parts)) {
      return ResolveOperations.never(parts);
    }
    return made.listsElements()
        ? listed(made.descriptor(), made.id(), parts, at)
        : sized(made.descriptor(), made.id(), parts, at);
  }

  Expr listed(String descriptor, String id, List<Expr> elements, Position at) {
    boolean holdsObjects = Classes.primitive(descriptor.substring(1)) == null;
    if (holdsObjects && elements.size() <= LONGEST_LIST && !body.choices.isInSlots(id)) {
      Expr.Construct list =
          body.findings.recipes.value(Recipe.list(descriptor, id, elements.size(), at), elements);
      if (!NewObjects.isEndless(list.type())) {
        return list;
      }
      body.choices.putInSlots(List.of(id));
    }
    List<Stmt> out = new ArrayList<>();
    List<Expr> held = body.hold(elements, out);
    Expr array = inSlots(descriptor, id, Constant.of(elements.size()), at, out);
    for (int i = 0; i < held.size(); i++) {
      out.add(
          new Stmt.Evaluate(
              new Fields(body).set(array, ObjectLayout.ELEMENTS, Constant.of(i), held.get(i))));
    }
    return new Expr.Sequence(out, array);
  }

  /** Makes an array of zeros or nulls, with rows for each further length. */
  Expr sized(String descriptor, String id, List<Expr> given, Position at) {
    Primitive element = Classes.primitive(descriptor.substring(given.size()));
    List<Integer> known = new ArrayList<>();
    for (Expr length : given) {
      Constant constant = body.constants.of(length);
      if (constant != null && constant.bits() >= 0) {
        known.add((int) constant.bits());
      }
    }
    if (element != null
        && known.size() == given.size()
        && known.size() <= ArrayType.MAX_DEPTH
        && !body.choices.isInSlots(id)) {
      return new Expr.NewArray(
          new Rectangle(element, known, List.of()).typed(body.site(id), false), List.of(), at);
    }
    List<Stmt> out = new ArrayList<>();
    List<Expr> lengths =
        body.hold(
            given.stream()
                .map(length -> Objects.<Expr>requireNonNullElse(body.constants.of(length), length))
                .toList(),
            out);
    for (Expr length : known.size() == given.size() ? List.<Expr>of() : lengths) {
      Expr text = new Strings(body).concatenate(List.of(length), at);
      Stmt failure = new Throws(body).raise(NegativeArraySizeException.class, text, at);
      out.add(when(Exprs.apply(LESS, length, Constant.of(0)), List.of(failure)));
    }
    Expr array = rows(descriptor, id, lengths, at, out);
    return new Expr.Sequence(out, array);
  }

  private Expr rows(String descriptor, String id, List<Expr> lengths, Position at, List<Stmt> out) {
    Expr array = inSlots(descriptor, id, lengths.get(0), at, out);
    if (lengths.size() > 1) {
      Expr.Read index = new Expr.Read(body.locals.variable("row", Primitive.INT));
      List<Stmt> round = new ArrayList<>();
      Expr row =
          rows(descriptor.substring(1), id + "[]", lengths.subList(1, lengths.size()), at, round);
      round.add(new Stmt.Evaluate(new Fields(body).set(array, ObjectLayout.ELEMENTS, index, row)));
      out.add(counting(body.locals, index, lengths.get(0), round));
    }
    return array;
  }

  private Expr inSlots(String descriptor, String id, Expr length, Position at, List<Stmt> out) {
    int known =
        length instanceof Constant constant && constant.bits() >= 0 ? (int) constant.bits() : -1;
    ObjectLayout layout =
        ObjectLayout.ofArray(known, NewObjects.zeroType(descriptor.substring(1)), at);
    // The length may be constant only while the types are incomplete.
    ObjectType type = new ObjectType(body.site(id) + descriptor + known, descriptor);
    return new NewObjects(body).allocate(type, layout, out, length);
  }
}
