package dev.kilncl.processor.ir;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.processor.diagnostics.Position;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

final class IrPrinterTest {
  private static final Position AT = new Position("K", "k", "K.java", 7);
  private static final Expr ONE = Expr.Constant.of(1);

  /** Also of the kinds that are added later, and although these samples are ill-typed. */
  @ParameterizedTest
  @MethodSource("dev.kilncl.processor.ir.NodeSamples#kinds")
  void showsEveryChildOfEveryKindOfNode(Class<?> kind) throws ReflectiveOperationException {
    Node node = new NodeSamples().make(kind);

    String text = IrPrinter.print(node);

    assertThat(text).isNotEmpty();
    for (Node child : Nodes.children(node)) {
      assertThat(text).contains(IrPrinter.print(child));
    }
  }

  @Test
  void printsWhatTheFrontEndLeaves() {
    Variable shape = new Variable(0, "shape", OpenType.UNKNOWN);
    Variable mode = new Variable(1, "mode", new EnumType("Mode", List.of("ON")));
    Variable sums = new Variable(2, "sums", new ArrayType(Primitive.FLOAT));
    Label label = new Label(3, "switch");
    Expr area =
        new Expr.OnObjects(
            new ObjectOp.Dispatch("Shape", "area()F", null),
            Primitive.FLOAT,
            List.of(new Expr.Read(shape)),
            AT);
    Site site = new Site.Thrown(AT, "Failure", "java.lang.String", "no \"mode\"");
    List<Stmt> body =
        List.of(
            new Stmt.Line(AT),
            new Stmt.Declare(sums, new Expr.Allocate((ArrayType) sums.type(), "new", ONE, AT)),
            new Stmt.Switch(
                label,
                new Expr.View(Primitive.INT, new Expr.Read(mode), AT),
                List.of(
                    new Stmt.Case(
                        List.of(0, 2),
                        false,
                        List.of(
                            new Stmt.Store(new Expr.Read(sums), ONE, area, AT),
                            new Stmt.Break(label))),
                    new Stmt.Case(List.of(), true, List.of(new Stmt.Fault(site, List.of()))))));

    assertThat(
            IrPrinter.print(new Function("K#k()", AT, List.of(shape, mode), Primitive.VOID, body)))
        .isEqualTo(
            """
            void K#k() (unknown shape#0, enum Mode mode#1) {
              // K.java:7
              float[] sums#2 = allocate shared float[](1)
              switch#3: switch (view<int>(mode#1)) {
              case 0, 2:
                sums#2[checked 1] = dispatch area()F (shape#0)
                break switch#3
              case default:
                fault Failure "no \\"mode\\"" ()
              }
            }""");
  }

  @Test
  void showsNestingAndWhatIsProved() {
    Expr x = new Expr.Read(new Variable(0, "x", Primitive.INT));
    Expr sum = new Expr.Operation(Operator.ADD, Primitive.INT, List.of(x, ONE), true);
    Expr wide = Exprs.convert(Exprs.apply(Operator.MULTIPLY, sum, x), Primitive.LONG);

    assertThat(
            IrPrinter.print(Exprs.apply(Operator.MIN, wide, new Expr.Constant(Primitive.LONG, -2))))
        .isEqualTo("min((long) ((x#0 +nsw 1) * x#0), -2L)");
  }

  @Test
  void anArrayShowsAllThatItCanBe() {
    ArrayType array =
        new ArrayType(
            Primitive.INT,
            List.of(
                new Origin.Argument(2, 1, false),
                new Origin.Fixed("t", true, 4),
                new Origin.Shared("s", 8)));

    assertThat(
            IrPrinter.print(new RecordType("Pair", List.of(new RecordType.Component("a", array)))))
        .isEqualTo("Pair<int[row of argument 2 | table 4 | shared 8]>");
  }
}
