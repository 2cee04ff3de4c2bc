package dev.kilncl.processor.verify;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The verifier rejects each kind of broken IR. All other tests show that it accepts the rest. */
final class VerifierTest {
  private static final Position AT = new Position("K", "k", "K.java", 1);
  private static final Expr ONE = Expr.Constant.of(1);
  private static final Expr YES = Expr.Constant.TRUE;
  private static final Expr HALF = Expr.Constant.floating(Primitive.FLOAT, 0.5);
  private static final Variable ARRAY =
      new Variable(0, "a", new ArrayType(Primitive.INT, List.of(new Origin.Argument(0, 0, false))));
  private static final Expr A = new Expr.Read(ARRAY);
  private static final Variable X = new Variable(1, "x", Primitive.INT);
  private static final Label LABEL = new Label(2, "outer");
  private static final Stmt DECLARE = new Stmt.Declare(X, ONE);
  private static final Stmt ASSIGN = new Stmt.Assign(X, ONE);
  private static final Stmt STORE = new Stmt.Store(A, ONE, ONE, null);
  private static final Stmt BARRIER =
      new Stmt.Evaluate(intrinsic(Builtin.BARRIER, Primitive.VOID, Expr.Constant.FALSE));

  /** Writes to its array. */
  private static final Function HELPER =
      new Function(
          "helper", AT, List.of(ARRAY), Primitive.INT, List.of(STORE, new Stmt.Return(ONE)));

  private static Expr intrinsic(Builtin builtin, Type type, Expr... operands) {
    return new Expr.Intrinsic(builtin, type, List.of(operands), AT);
  }

  private static Expr call(Type result, Expr... arguments) {
    return new Expr.Call(HELPER.id(), result, List.of(arguments), AT);
  }

  private static Stmt use(Expr value) {
    return new Stmt.Evaluate(value);
  }

  private static Stmt operate(Operator operator, Primitive type, Expr... operands) {
    return use(new Expr.Operation(operator, type, List.of(operands), false));
  }

  private static Stmt select(Stmt first, Stmt second) {
    return new Stmt.Switch(
        LABEL,
        ONE,
        List.of(
            new Stmt.Case(List.of(1), false, List.of(first)),
            new Stmt.Case(List.of(), true, List.of(second))));
  }

  private static String problem(Form form, Function helper, Stmt... body) {
    Map<String, Function> functions = new LinkedHashMap<>();
    functions.put(helper.id(), helper);
    functions.put(
        "kernel", new Function("kernel", AT, List.of(ARRAY), Primitive.VOID, List.of(body)));
    return Verifier.check(new Program(functions), form).orElse("");
  }

  private static String problem(Form form, Stmt... body) {
    return problem(form, HELPER, body);
  }

  private static String problem(Stmt... body) {
    return problem(Form.RESOLVED, body);
  }

  @Test
  void variablesAreUsedInTheirScopes() {
    String outside = "no such variable is in scope";
    assertThat(problem(DECLARE, ASSIGN)).isEmpty();
    assertThat(problem(ASSIGN, DECLARE)).isEqualTo(outside + ", in: x#1 = 1 (in kernel)");
    assertThat(problem(new Stmt.Declare(X, new Expr.Read(X)))).contains(outside);
    assertThat(problem(new Stmt.Block(LABEL, List.of(DECLARE)), ASSIGN)).contains(outside);
    assertThat(problem(new Stmt.If(YES, List.of(DECLARE), List.of(ASSIGN)))).contains(outside);
    assertThat(problem(new Stmt.Loop(LABEL, true, YES, List.of(DECLARE), List.of(ASSIGN))))
        .contains(outside);
    assertThat(problem(DECLARE, use(new Expr.Read(new Variable(1, "x", Primitive.LONG)))))
        .contains(outside);
  }

  @Test
  void casesAndCatchesAreNoScopes() {
    assertThat(problem(select(DECLARE, ASSIGN))).isEmpty();
    assertThat(problem(Form.CONVERGENT, new Stmt.Catch(LABEL, List.of(DECLARE)), ASSIGN)).isEmpty();
  }

  @Test
  void numbersAreUnique() {
    assertThat(problem(new Stmt.If(YES, List.of(DECLARE), List.of(DECLARE))))
        .contains("x#1 is taken");
    assertThat(problem(DECLARE, new Stmt.Block(new Label(1, "b"), List.of())))
        .contains("b#1 is taken");
  }

  @Test
  void labelsEncloseTheirJumps() {
    Stmt leave = new Stmt.Break(LABEL);
    assertThat(problem(new Stmt.Block(LABEL, List.of(leave)))).isEmpty();
    assertThat(problem(new Stmt.Block(LABEL, List.of()), leave)).contains("no statement around");
    assertThat(problem(new Stmt.Block(LABEL, List.of(new Stmt.Continue(LABEL)))))
        .contains("no loop around");
    assertThat(problem(new Stmt.Block(LABEL, List.of(use(effect(leave))))))
        .contains("no statement around");
    assertThat(problem(use(effect(new Stmt.Return(null))))).contains("leaves a sequence");
  }

  @Test
  void valuesHaveTheTypesOfTheirPlaces() {
    String notInt = "expected int but found float";
    assertThat(problem(new Stmt.Declare(X, HALF))).contains(notInt);
    assertThat(problem(DECLARE, new Stmt.Assign(X, HALF))).contains(notInt);
    assertThat(problem(new Stmt.Store(A, ONE, HALF, null))).contains(notInt);
    assertThat(problem(use(new Expr.Load(A, HALF, null)))).contains(notInt);
    assertThat(problem(use(new Expr.Conditional(Primitive.INT, YES, ONE, HALF)))).contains(notInt);
    assertThat(problem(use(intrinsic(Builtin.ADD, Primitive.INT, A, ONE, HALF)))).contains(notInt);
    assertThat(problem(new Stmt.If(ONE, List.of(), List.of())))
        .contains("expected boolean but found int");
    assertThat(problem(new Stmt.Return(ONE))).contains("expected void but found int");
    assertThat(problem(new Stmt.Declare(X, new Expr.Load(ONE, ONE, null))))
        .contains("expected an array");
    assertThat(problem(use(new Expr.Field(Primitive.INT, ONE, 0)))).contains("no such component");
  }

  @Test
  void operandsArePromotedToOneType() {
    Expr small = new Expr.Constant(Primitive.BYTE, 1);
    assertThat(problem(operate(Operator.ADD, Primitive.INT, ONE, HALF)))
        .contains("expected int but found float");
    assertThat(problem(operate(Operator.ADD, Primitive.BYTE, small, small)))
        .contains("expected int but found byte");
    assertThat(problem(operate(Operator.LESS, Primitive.INT, ONE, ONE)))
        .contains("expected boolean");
    assertThat(problem(operate(Operator.NEGATE, Primitive.INT, ONE, ONE)))
        .contains("expected 1 operands");
  }

  @Test
  void callsFitAnEarlierFunction() {
    assertThat(problem(use(call(Primitive.INT, A)))).isEmpty();
    assertThat(problem(use(call(Primitive.INT)))).contains("expected 1 operands but found 0");
    assertThat(problem(use(call(Primitive.INT, ONE))))
        .contains("expected int[argument 0] but found int");
    assertThat(problem(use(call(Primitive.LONG, A)))).contains("expected int but found long");
    assertThat(problem(use(new Expr.Call("kernel", Primitive.VOID, List.of(A), AT))))
        .contains("does not come before");
  }

  @Test
  void onlyTheReadFormIsOpen() {
    List<Stmt> unresolved =
        List.of(
            use(
                new Expr.OnObjects(
                    new ObjectOp.Dispatch("I", "m()I", null), Primitive.INT, List.of(A), AT)),
            use(new Expr.Allocate((ArrayType) ARRAY.type(), "new", ONE, AT)),
            use(intrinsic(Builtin.LOCAL_ID, Primitive.INT, ONE, ONE)),
            new Stmt.Declare(new Variable(1, "e", new EnumType("E", List.of())), null),
            new Stmt.Declare(new Variable(1, "b", new ArrayType(Primitive.INT)), null));
    for (Stmt statement : unresolved) {
      assertThat(problem(Form.READ, statement)).isEmpty();
      assertThat(problem(Form.RESOLVED, statement))
          .containsMatch("no such node|not resolved|no origin");
    }
  }

  @Test
  void noNodeComesBeforeItsStage() {
    assertThat(problem(Form.PROVED, operate(Operator.OPAQUE, Primitive.INT, ONE)))
        .contains("the proved form has no such node");
    assertThat(problem(Form.FLAT, new Stmt.Catch(LABEL, List.of())))
        .contains("the flat form has no such node");
  }

  @Test
  void theFlatFormNestsNoEffect() {
    List<Stmt> nested =
        List.of(
            use(effect(STORE)),
            use(new Expr.Load(A, ONE, AT)),
            new Stmt.Store(A, ONE, ONE, AT),
            use(new Expr.NonZero(ONE, new Site.ZeroDivisor(AT))),
            new Stmt.Store(A, ONE, call(Primitive.INT, A), null),
            new Stmt.Loop(LABEL, true, YES, List.of(), List.of(STORE)));
    for (Stmt statement : nested) {
      assertThat(problem(Form.SCHEDULED, statement)).isEmpty();
      assertThat(problem(Form.FLAT, statement))
          .containsMatch("no such node|no statement of its own|no assignment");
    }
    assertThat(problem(Form.FLAT, new Stmt.Declare(X, call(Primitive.INT, A)))).isEmpty();
  }

  @Test
  void gatheredOperationsAreInTheKernelAndUnderNoSwitch() {
    Function waiting = HELPER.withBody(List.of(BARRIER, new Stmt.Return(ONE)));
    assertThat(problem(Form.FLAT, waiting, select(BARRIER, STORE))).isEmpty();
    assertThat(problem(Form.GATHERED, BARRIER)).isEmpty();
    assertThat(problem(Form.GATHERED, waiting)).endsWith("in: @barrier(false) (in helper)");
    assertThat(problem(Form.GATHERED, select(BARRIER, STORE))).contains("a helper or a switch");
  }

  private static Expr effect(Stmt statement) {
    return new Expr.Sequence(List.of(statement), Expr.Constant.NOTHING);
  }

  @Test
  void aHintToUnrollStartsALoop() {
    Stmt unroll = new Stmt.LoopHint(Stmt.LoopHint.Kind.UNROLL);
    assertThat(
            problem(
                Form.HINTED, new Stmt.Loop(LABEL, true, YES, List.of(unroll, STORE), List.of())))
        .isEmpty();
    assertThat(
            problem(
                Form.HINTED, new Stmt.Loop(LABEL, true, YES, List.of(STORE, unroll), List.of())))
        .contains("no loop starts with this");
    assertThat(problem(Form.HINTED, unroll)).contains("no loop starts with this");
  }

  @Test
  void sharedArraysGiveWayToMemory() {
    ArrayType shared = new ArrayType(Primitive.INT, List.of(new Origin.Shared("s", 4)));
    Stmt make = use(new Expr.NewArray(shared, List.of(), AT));
    Variable memory = new Variable(1, "m", Origin.Memory.LOCAL.of(Primitive.INT));
    Stmt declare = new Stmt.Declare(memory, null);
    assertThat(problem(Form.HINTED, make)).isEmpty();
    assertThat(problem(Form.EXPLICIT, make)).contains("no such node");
    assertThat(problem(Form.EXPLICIT, declare)).isEmpty();
    assertThat(problem(Form.PROVED, declare)).contains("memory comes before");
    assertThat(problem(Form.EXPLICIT, declare, use(new Expr.Length(new Expr.Read(memory)))))
        .contains("memory has no length");
  }

  @Test
  void onlyAnEntryAsksForIdsAndAllocates() {
    Stmt ask = use(intrinsic(Builtin.GET_GLOBAL_ID, Primitive.UINT, ONE));
    ArrayType ints = Origin.Memory.LOCAL.of(Primitive.INT);
    Stmt allocate =
        new Stmt.Declare(new Variable(1, "m", ints), intrinsic(Builtin.ALLOCATE, ints, ONE));
    assertThat(problem(Form.ENTRY, ask, allocate)).isEmpty();
    assertThat(problem(Form.EXPLICIT, ask)).contains("no such node");
    assertThat(problem(Form.ENTRY, HELPER.withBody(List.of(ask))))
        .contains("only an entry may do this");
    assertThat(problem(Form.ENTRY, new Stmt.If(YES, List.of(allocate), List.of())))
        .contains("below the top level");
  }

  @Test
  void anEntryCatchesFaultsAndOrdersItsCalls() {
    Function faulting =
        HELPER.withBody(List.of(new Stmt.Fault(new Site.ZeroDivisor(AT), List.of())));
    Expr call = call(Primitive.INT, A);
    Stmt once = operate(Operator.ADD, Primitive.INT, call, ONE);
    assertThat(problem(Form.ENTRY, faulting, new Stmt.Catch(LABEL, List.of(once)))).isEmpty();
    assertThat(problem(Form.ENTRY, faulting, once)).contains("nothing catches this fault");
    assertThat(problem(Form.ENTRY, faulting, new Stmt.Catch(LABEL, List.of(once, STORE))))
        .contains("one simple statement");
    assertThat(problem(Form.ENTRY, operate(Operator.ADD, Primitive.INT, call, call)))
        .contains("order of these effects");
  }

  @Test
  void aPauseNeedsAFrameAndItsVariables() {
    List<Variable> parameters =
        List.of(
            new Variable(3, "turn", Primitive.INT),
            new Variable(4, "from", Primitive.INT),
            new Variable(5, "kept", Origin.Memory.PRIVATE.of(DeviceTypes.FRAME)));
    Stmt pause = new Stmt.Pause(1, List.of(X), List.of());
    Function resumable =
        new Function("helper", AT, parameters, Primitive.INT, List.of(DECLARE, pause));
    assertThat(problem(Form.TURNS, resumable)).isEmpty();
    assertThat(problem(Form.ENTRY, resumable)).contains("no such node");
    assertThat(problem(Form.TURNS, resumable.withBody(List.of(pause))))
        .contains("no such variable");
    assertThat(problem(Form.TURNS, HELPER.withBody(resumable.body())))
        .contains("if it has a frame");
  }
}
