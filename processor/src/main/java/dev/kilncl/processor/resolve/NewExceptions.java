package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes exceptions, as the arguments from which the host makes one that leaves the kernel. Where
 * the kernel could tell, the device runs the constructor too, and the fields follow those
 * arguments.
 */
final class NewExceptions {
  private final Body body;

  NewExceptions(Body body) {
    this.body = body;
  }

  Expr create(ObjectOp.New made, List<Expr> arguments, Position at) {
    Recipe recipe = Recipe.exception(made, body.shown(at));
    boolean takesMutable = Body.holdMutable(arguments);
    if (!body.classes.isJdk(made.className(), at) && (takesMutable || !body.caught.isEmpty())) {
      body.choices.construct(made.className());
    }
    if (!body.choices.isConstructed(made.className())) {
      return body.findings.recipes.make(recipe, arguments, at);
    }
    List<Stmt> first = new ArrayList<>();
    List<Expr> ingredients = new ArrayList<>(body.hold(arguments, first));
    boolean wasRefused = body.isRefused;
    Type thrown = body.thrown();
    body.isRefused = false;
    Expr fields = body.attempt(() -> run(made, List.copyOf(ingredients), at));
    if (body.isRefused && !takesMutable) {
      // Such a constructor mostly keeps its arguments for a message, which only the host reads.
      body.isRefused = false;
      body.replaceThrown(thrown);
      fields = Literal.NULL.at(at);
    }
    body.isRefused |= wasRefused;
    ingredients.add(fields);
    return Exprs.after(
        first,
        ResolveOperations.hasNoValue(ingredients)
            ? ResolveOperations.never(ingredients)
            : body.findings.recipes.make(recipe, ingredients, at));
  }

  private Expr run(ObjectOp.New made, List<Expr> arguments, Position at) {
    Function maker = body.copies.maker(made, at);
    if (maker == null) {
      throw new Refusal(Code.THROW, "Only the host can run this constructor", at);
    }
    return body.copies.call(body, maker, arguments, at);
  }

  Expr field(Expr exception, ObjectOp.New made, FieldName field, Position at) {
    body.choices.construct(made.className());
    Fields fields = new Fields(body);
    Expr own = fields.component(exception, ((RecordType) exception.type()).components().size() - 1);
    if (!(own.type() instanceof RecordType)) {
      throw new Refusal(
          Code.THROW, "Only the host can run the constructor that sets " + field.name(), at);
    }
    return fields.get(own, field, at);
  }
}
