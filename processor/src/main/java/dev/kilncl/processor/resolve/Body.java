package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Constants;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.HostType;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A function while it is typed, and the steps that the translations of its operations share. */
final class Body {
  final Specialise copies;
  final Classes classes;
  final Findings findings;
  final Choices choices;
  final CallPath path;
  final Function function;
  final Constants constants;

  /** The classes of exceptions that a handler here or in a caller takes. */
  final List<String> caught;

  Locals locals;
  Position line;
  boolean isRefused;

  /** In the JDK's code, the user's call that has led there. */
  private final @Nullable Position user;

  private Type thrown = OpenType.UNKNOWN;

  Body(
      Specialise copies,
      CallPath path,
      Function function,
      List<String> caught,
      @Nullable Position user) {
    this.copies = copies;
    this.path = path;
    this.function = function;
    this.caught = new ArrayList<>(caught);
    this.user = user;
    classes = copies.link.classes;
    findings = copies.findings;
    choices = copies.choices;
    constants = new Constants(function);
    locals = new Locals(function);
    line = function.position();
  }

  /** Forgets a pass over the function whose types were not final. */
  void restart() {
    locals = new Locals(function);
    isRefused = false;
    thrown = OpenType.UNKNOWN;
  }

  /** The exceptions that the code so far may throw, and that something catches. */
  Type thrown() {
    return thrown;
  }

  void addThrown(Type exceptions) {
    thrown = thrown.join(exceptions);
  }

  /** Returns those so far, and goes on with others. */
  Type replaceThrown(Type exceptions) {
    Type before = thrown;
    thrown = exceptions;
    return before;
  }

  /** The frame that a fault at some place gets. */
  Position shown(Position at) {
    return user == null ? at : user;
  }

  /** Names a place that makes objects, on this path. */
  String site(String id) {
    return id + "@" + path.number;
  }

  Expr call(String id, List<Expr> arguments, Position at) {
    String chosen = copies.link.standIn(id, arguments.size(), at);
    return copies.call(this, copies.link.function(chosen, at), arguments, at);
  }

  Expr apply(ObjectOp op, Type type, Expr... operands) {
    return new Expr.OnObjects(op, type, List.of(operands), line);
  }

  /** Runs a translation, or leaves a mark in its place that is an error if it can be reached. */
  Expr attempt(Supplier<Expr> translation) {
    try {
      return translation.get();
    } catch (Refusal refusal) {
      return refuse(refusal.problem());
    }
  }

  Expr refuse(Problem problem) {
    isRefused = true;
    return apply(new ObjectOp.Refuse(problem.calledFrom(path.calls())), OpenType.UNKNOWN);
  }

  /** Makes a value one that can be used twice, or not at all. */
  Expr hold(Expr value, List<Stmt> out) {
    boolean isCheap =
        Exprs.isLeaf(value)
            || Exprs.isConstant(value)
            || (value instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.Hidden);
    return isCheap ? value : locals.hold("value", value, out);
  }

  List<Expr> hold(List<Expr> values, List<Stmt> out) {
    return values.stream().map(value -> hold(value, out)).toList();
  }

  /** Gives a result that does not depend on some operands, after their effects. */
  static Expr after(List<Expr> operands, Expr result) {
    List<Stmt> effects = new ArrayList<>();
    for (Expr operand : operands) {
      if (!Exprs.isWhollyPure(operand)) {
        effects.add(new Stmt.Evaluate(operand));
      }
    }
    return Exprs.after(effects, result);
  }

  /** Whether code that gets these values could change something through them. */
  static boolean holdMutable(List<Expr> values) {
    return values.stream()
        .flatMap(value -> value.type().parts())
        .anyMatch(type -> type instanceof ObjectType || type instanceof ArrayType);
  }

  /** Stands for what follows statements that never complete. */
  static Expr never(List<Stmt> statements) {
    return Exprs.after(statements, new Expr.Undefined(OpenType.UNKNOWN));
  }

  Type join(Type a, Type b) {
    Type joined = a.join(b);
    if (joined == OpenType.CONFLICT) {
      throw new Refusal(Code.DYNAMIC, "This can be arrays of different primitives", line);
    }
    return joined;
  }

  /** One of two values, or of two effects. */
  Expr conditional(Expr condition, Expr whenTrue, Expr whenFalse) {
    Type type = join(whenTrue.type(), whenFalse.type());
    if (type == Primitive.VOID) {
      Stmt choice =
          new Stmt.If(
              condition,
              List.of(new Stmt.Evaluate(whenTrue)),
              List.of(new Stmt.Evaluate(whenFalse)));
      return new Expr.Sequence(List.of(choice), Constant.NOTHING);
    }
    return Exprs.conditional(
        condition, Exprs.view(whenTrue, type, line), Exprs.view(whenFalse, type, line));
  }

  /** The name of an alternative's class, as {@link Classes} has it. */
  String className(Type type) {
    if (type instanceof RecordType record) {
      Recipe recipe = findings.recipes.of(record);
      return recipe == null ? record.name() : recipe.className();
    } else if (type instanceof ArrayType array) {
      return "[" + descriptor(array.element());
    } else if (type instanceof Literal literal) {
      return switch (literal.sort()) {
        case TEXT -> "java.lang.String";
        case CLASS -> "java.lang.Class";
        case STREAM -> "java.io.PrintStream";
        case NULL -> throw Nodes.unexpected(type);
      };
    }
    return type instanceof EnumType constants
        ? constants.name()
        : type instanceof ObjectType object ? object.className() : ((HostType) type).className();
  }

  String descriptor(Type type) {
    return type instanceof Primitive primitive
        ? Classes.descriptor(primitive)
        : Classes.descriptor(className(type));
  }
}
