package dev.kilncl.processor.lower;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CFunction;
import dev.kilncl.processor.print.CStmt;
import dev.kilncl.processor.print.Expressions;
import dev.kilncl.processor.print.Namer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a function of the {@linkplain Form#FLAT flat form} into C. A function that faults notes the
 * site and returns, and so does each of its callers. Inside a {@code Catch} it leaves only that.
 */
final class LowerFunction {
  private final Function function;
  private final ProgramBuilder program;
  private final Effects effects;
  private final boolean startsCopies;
  final Namer names;
  final LowerExpressions expressions;

  /** Null unless the function is resumable. */
  private final @Nullable CFrame frame;

  /** The enclosing loops and switches, innermost first: what C's own jumps can aim at. */
  private final Deque<Label> breakable = new ArrayDeque<>();

  private final Deque<Label> loops = new ArrayDeque<>();
  private final Map<Label, String> ends = new HashMap<>();
  private final Map<Label, String> nexts = new HashMap<>();

  /** The memory of local arrays, which must outlive the C block that fills it. */
  private final List<CStmt.Define> storage = new ArrayList<>();

  private Stmt.@Nullable Catch catching;
  private int line;

  LowerFunction(Function function, ProgramBuilder program, Callees callees) {
    this.function = function;
    this.program = program;
    this.effects = callees.effects();
    this.startsCopies = callees.startsCopies();
    this.names = new Namer(program.names);
    this.expressions = new LowerExpressions(program, callees, names);
    this.frame =
        DeviceTypes.isResumable(function) ? new CFrame(function, program, expressions) : null;
  }

  /** Names a place in Java source as a stack trace does. */
  static String describe(Position at) {
    return at.className() + "." + at.method() + "(" + at.file() + ":" + at.line() + ")";
  }

  /** Adds the function to its program, as one that others call, and returns its name. */
  String define() {
    List<CStmt.Define> parameters = new ArrayList<>();
    function.parameters().forEach(parameter -> parameters.add(define(parameter, null)));
    List<CStmt> body = body();
    if (effects.canFault(function)) {
      String type = program.types.name(DeviceTypes.FAULT) + " *";
      parameters.add(new CStmt.Define(type, expressions.faultParameter(), null));
    }
    Position at = function.position();
    CFunction lowered =
        new CFunction(
            at.file().isEmpty() ? List.of() : List.of(describe(at)),
            "static " + inlining() + " " + program.types.name(function.result()),
            "",
            parameters,
            body);
    return program.define(lowered, () -> program.names.member(at.className(), at.method()));
  }

  private String inlining() {
    return isApart() ? program.support.use("kiln_noinline") : "inline";
  }

  private boolean isApart() {
    return !function.body().isEmpty() && function.body().get(0) instanceof Stmt.NoInline;
  }

  List<CStmt> body() {
    List<CStmt> code = lower(function.body().subList(isApart() ? 1 : 0, function.body().size()));
    List<CStmt> body = new ArrayList<>(frame == null ? storage : frame.prologue(storage));
    body.addAll(code);
    return body;
  }

  private CStmt.Define define(Variable variable, @Nullable CExpr value) {
    if (frame != null && value != null) {
      frame.declared(variable, value);
    }
    return new CStmt.Define(program.types.name(variable.type()), expressions.name(variable), value);
  }

  private CStmt.Define declare(Stmt.Declare node, List<CStmt> out) {
    Variable variable = node.variable();
    Expr value = node.value();
    if (value instanceof Expr.NewArray array) {
      return define(variable, newArray(variable, array, out));
    } else if (value instanceof Expr.Intrinsic e && e.builtin() == Builtin.ALLOCATE) {
      CExpr array =
          CExpr.atom(expressions.name(variable)).at(expressions.lower(e.operands().get(0)));
      // Copies take half as long again unless they fill whole lines of local memory.
      String alignment = startsCopies ? " __attribute__((aligned(128)))" : "";
      return new CStmt.Define(
          program.arrays.element((ArrayType) e.type()), Expressions.print(array) + alignment, null);
    } else if (value instanceof Expr.Intrinsic e && e.builtin() == Builtin.NO_FAULT) {
      expressions.faultInto(variable);
    }
    return define(variable, value == null ? null : expressions.lower(value));
  }

  private List<CStmt> lower(List<Stmt> statements) {
    List<CStmt> out = new ArrayList<>();
    for (Stmt statement : statements) {
      lower(statement, out);
    }
    return out;
  }

  private void lower(Stmt node, List<CStmt> out) {
    if (node instanceof Stmt.Line s) {
      if (s.position().line() != line) {
        line = s.position().line();
        out.add(new CStmt.Comment(s.position().file() + ":" + line));
      }
    } else if (node instanceof Stmt.Pause s) {
      requireNonNull(frame).pause(s, out);
    } else if (node instanceof Stmt.Print s) {
      print(s, out);
    } else if (node instanceof Stmt.Declare s) {
      out.add(declare(s, out));
      passOnFault(s, s.value(), out);
    } else if (node instanceof Stmt.Evaluate s) {
      out.add(new CStmt.Do(expressions.lower(s.value())));
      passOnFault(s, s.value(), out);
    } else if (node instanceof Stmt.Assign s) {
      out.add(new CStmt.Do(assignment(s)));
    } else if (node instanceof Stmt.Store s) {
      List<CExpr> parts = expressions.lower(List.of(s.array(), s.index(), s.value()));
      out.add(
          program.arrays.store(
              (ArrayType) s.array().type(), parts.get(0), parts.get(1), parts.get(2)));
    } else if (node instanceof Stmt.If s) {
      out.add(
          new CStmt.Branch(
              expressions.lower(s.condition()), lower(s.whenTrue()), lower(s.whenFalse())));
    } else if (node instanceof Stmt.Loop s) {
      loop(null, s, out);
    } else if (node instanceof Stmt.Block s) {
      block(s, out);
    } else if (node instanceof Stmt.Catch s) {
      catching = s;
      out.addAll(lower(s.body()));
      catching = null;
      target(ends, s.label(), out);
    } else if (node instanceof Stmt.Switch s) {
      select(s, out);
    } else if (node instanceof Stmt.Break s) {
      out.add(jump("break", s.label(), breakable, ends, "end"));
    } else if (node instanceof Stmt.Continue s) {
      out.add(jump("continue", s.label(), loops, nexts, "next"));
    } else if (node instanceof Stmt.Return s) {
      out.add(new CStmt.Jump("return", s.value() == null ? null : expressions.lower(s.value())));
    } else if (node instanceof Stmt.Fault s) {
      fault(s, out);
    } else {
      throw Nodes.unexpected(node);
    }
  }

  private CExpr assignment(Stmt.Assign node) {
    CExpr target = CExpr.atom(expressions.name(node.variable()));
    CExpr value = expressions.lower(node.value());
    if (value instanceof CExpr.Infix update
        && update.left().equals(target)
        && Set.of("+", "-", "*", "&", "|", "^").contains(update.operator())) {
      return update.operator().equals("+") && update.right().equals(CExpr.atom(1))
          ? new CExpr.Postfix(target, "++")
          : target.op(update.operator() + "=", update.right());
    }
    return target.op("=", value);
  }

  /** Names are unique in the function, so a block needs no braces. */
  private void block(Stmt.Block node, List<CStmt> out) {
    if (node.isForLoop()
        && node.body().get(0) instanceof Stmt.Declare counter
        && isPlain(counter.value())) {
      loop(declare(counter, out), (Stmt.Loop) node.body().get(1), out);
    } else {
      out.addAll(lower(node.body()));
    }
    target(ends, node.label(), out);
  }

  /** Whether a value is one expression of C, with nothing before or after it. */
  private boolean isPlain(@Nullable Expr value) {
    return value != null
        && !effects.faults(value)
        && !(value instanceof Expr.NewArray)
        && !(value instanceof Expr.Intrinsic e && e.builtin().hasEffect());
  }

  private void loop(CStmt.@Nullable Define start, Stmt.Loop node, List<CStmt> out) {
    breakable.push(node.label());
    loops.push(node.label());
    Stmt.LoopHint hint =
        !node.body().isEmpty() && node.body().get(0) instanceof Stmt.LoopHint first ? first : null;
    List<CStmt> body = lower(node.body().subList(hint == null ? 0 : 1, node.body().size()));
    target(nexts, node.label(), body);
    loops.pop();
    breakable.pop();
    CExpr test = expressions.lower(node.test());
    List<CExpr> update = node.update().stream().map(s -> assignment((Stmt.Assign) s)).toList();
    if (hint != null) {
      out.add(hint(hint.kind()));
    }
    out.add(
        node.testsFirst()
            ? new CStmt.For(
                start, node.test().equals(Expr.Constant.TRUE) ? null : test, update, body)
            : new CStmt.DoWhile(body, test));
    target(ends, node.label(), out);
  }

  private void select(Stmt.Switch node, List<CStmt> out) {
    breakable.push(node.label());
    List<CStmt.Arm> arms = new ArrayList<>();
    for (Stmt.Case choice : node.cases()) {
      List<CExpr> keys =
          choice.keys().stream().map(key -> Literals.of(Expr.Constant.of(key))).toList();
      arms.add(new CStmt.Arm(keys, choice.isDefault(), lower(choice.body())));
    }
    breakable.pop();
    out.add(new CStmt.Select(expressions.lower(node.selector()), arms));
    target(ends, node.label(), out);
  }

  private CStmt jump(
      String keyword,
      Label label,
      Deque<Label> enclosing,
      Map<Label, String> targets,
      String suffix) {
    if (label.equals(enclosing.peek())) {
      return new CStmt.Jump(keyword, null);
    }
    String target = targets.computeIfAbsent(label, unused -> names.derived(label.name(), suffix));
    return new CStmt.Jump("goto", CExpr.atom(target));
  }

  private static void target(Map<Label, String> targets, Label label, List<CStmt> out) {
    String name = targets.get(label);
    if (name != null) {
      out.add(new CStmt.Target(name));
    }
  }

  private CExpr newArray(Variable variable, Expr.NewArray node, List<CStmt> out) {
    ArrayType type = node.type();
    String name = names.derived(variable.name(), "elements");
    CExpr data = CExpr.atom(name);
    storage.add(
        new CStmt.Define(
            program.types.stored(type.innermost()),
            name + "[" + Math.max(1, type.fixedSize()) + "]",
            null));
    List<CExpr> elements = expressions.lower(node.elements());
    if (elements.size() == 1 && node.elements().get(0) instanceof Expr.Undefined) {
      return program.arrays.initialiser(type, data);
    } else if (elements.size() == type.fixedSize()) {
      for (int i = 0; i < elements.size(); i++) {
        out.add(CStmt.assign(data.at(CExpr.atom(i)), elements.get(i)));
      }
    } else if (type.fixedSize() > 0) {
      String counter = names.name("zeroed");
      CExpr at = CExpr.atom(counter);
      CExpr zero = elements.isEmpty() ? CExpr.atom(0) : elements.get(0);
      if (type.fixedSize() > ArrayType.MAX_IN_REGISTERS) {
        out.add(hint(Stmt.LoopHint.Kind.ROLLED));
      }
      out.add(
          new CStmt.For(
              new CStmt.Define("int", counter, CExpr.atom(0)),
              at.op("<", CExpr.atom(type.fixedSize())),
              List.of(new CExpr.Postfix(at, "++")),
              List.of(CStmt.assign(data.at(at), zero))));
    }
    return program.arrays.initialiser(type, data);
  }

  private CStmt hint(Stmt.LoopHint.Kind kind) {
    return new CStmt.Hint(program.support.use("kiln_" + kind.name().toLowerCase(Locale.ROOT)));
  }

  private void print(Stmt.Print node, List<CStmt> out) {
    CExpr fault = expressions.fault();
    String entry = names.name("printed");
    out.add(
        new CStmt.Define(
            "int",
            entry,
            CExpr.call(
                program.support.use("kiln_print"),
                fault,
                CExpr.atom(program.numbers.format(node)),
                CExpr.atom(node.arguments().size()))));
    for (int i = 0; i < node.arguments().size(); i++) {
      Primitive type = node.arguments().get(i).primitive();
      CExpr value = expressions.lower(node.arguments().get(i));
      CExpr bits =
          type.isFloating()
              ? CExpr.call(program.support.use("kiln_to_raw_bits_" + type), value)
              : value;
      out.add(
          new CStmt.Do(
              CExpr.call(
                  program.support.use("kiln_print_value"),
                  fault,
                  CExpr.atom(entry),
                  CExpr.atom(i),
                  bits)));
    }
  }

  private void fault(Stmt.Fault node, List<CStmt> out) {
    List<CExpr> arguments = new ArrayList<>();
    int more = 0;
    arguments.add(expressions.fault());
    arguments.add(CExpr.atom(program.numbers.site(node.site())));
    for (CExpr detail : expressions.lower(node.details())) {
      if (arguments.size() < 4) {
        arguments.add(detail);
      } else {
        out.add(
            CStmt.assign(
                new CExpr.Postfix(expressions.fault(), "->more").at(CExpr.atom(more++)), detail));
      }
    }
    program.needDetails(more);
    while (arguments.size() < 4) {
      arguments.add(CExpr.atom(0));
    }
    out.add(new CStmt.Do(new CExpr.Invoke(program.support.use("kiln_throw"), arguments)));
    out.add(leave());
  }

  private void passOnFault(Stmt node, @Nullable Expr value, List<CStmt> out) {
    boolean endsCatch = catching != null && catching.body().get(catching.body().size() - 1) == node;
    if (value != null && effects.faults(value) && !endsCatch) {
      out.add(CStmt.when(expressions.faultSite(), leave()));
    }
  }

  private CStmt leave() {
    return catching != null
        ? jump("break", catching.label(), breakable, ends, "end")
        : new CStmt.Jump("return", program.types.placeholder(function.result()));
  }
}
