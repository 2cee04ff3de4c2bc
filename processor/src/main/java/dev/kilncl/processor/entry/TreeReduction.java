package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.GREATER;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import java.util.List;

/** Writes the steps in which a group folds one value of each work-item, as a tree. */
final class TreeReduction {
  private static final int MAX_GROUP_SIZE = 256;

  /** Writes how a work-item's element takes in another, if it is one of a level's first half. */
  interface Level {
    Stmt merge(Expr takesPart, Expr other);
  }

  /** The work-item's number in its group. */
  final Expr item;

  private final EntryBuilder entry;
  private final List<Stmt> out;

  /** Writes to the end of {@code out}, which is the entry's top level. */
  TreeReduction(EntryBuilder entry, List<Stmt> out) {
    this.entry = entry;
    this.out = out;
    item = entry.locals.hold("item", entry.intrinsic(Builtin.ITEM_IN_GROUP, Primitive.UINT), out);
  }

  /** Declares local memory in which each work-item has put one value. */
  Expr leaves(String name, Expr value) {
    Expr memory =
        entry.allocate(
            name, Origin.Memory.LOCAL.of(value.type()), Expr.Constant.of(MAX_GROUP_SIZE), out);
    out.add(store(memory, item, value));
    return memory;
  }

  /** Halves the work-items that take part, with a barrier before each level. */
  void levels(Level level) {
    Expr.Read reach = entry.variable("reach", Primitive.UINT);
    Stmt merge = level.merge(op(item, LESS, reach), op(item, ADD, reach));
    out.add(
        entry.loop(
            reach,
            op(entry.intrinsic(Builtin.GROUP_SIZE, Primitive.UINT), DIVIDE, 2),
            op(reach, GREATER, 0),
            List.of(entry.perform(Builtin.LOCAL_BARRIER), merge),
            assign(reach, op(reach, DIVIDE, 2))));
  }

  /** The levels of a fold that has an identity, so that every element holds a value. */
  void levels(Expr tree, Combiner fold) {
    levels(
        (takesPart, other) ->
            when(
                takesPart,
                List.of(
                    store(tree, item, fold.apply(entry, load(tree, item), load(tree, other))))));
  }

  /** Has the work-item at the root run some statements. */
  void atRoot(Stmt... statements) {
    out.add(when(op(item, EQUAL, 0), List.of(statements)));
  }
}
