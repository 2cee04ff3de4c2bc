package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.HostInput;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.output.Note;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** When the IR is verified, and what becomes of a pass that breaks it. */
final class InspectorTest {
  private static final Pass PASS = Pass.onPrograms("careless", Form.RESOLVED, program -> program);

  private final List<Note> notes = new ArrayList<>();

  private static KernelCode broken() {
    Stmt stray = new Stmt.Break(new Label(3, "loop"));
    Function function =
        new Function(
            "K#k", new Position("K", "k", "K.java", 1), List.of(), Primitive.VOID, List.of(stray));
    KernelSpec spec =
        new KernelSpec(
            "K#k", "k", "k()", 0, List.of(), null, null, false, true, 64, true, false, false, null);
    return new LinkedKernel(
        spec,
        function,
        List.of(),
        new Program(Map.of(function.id(), function)),
        null,
        List.of(),
        List.of(),
        new HostInput(List.of(), List.of(), List.of(), Map.of()));
  }

  @Test
  void brokenIrIsPrintedAndThenBlamedOnItsPass() {
    Inspector inspector = new Inspector(new Options(false, Set.of("careless"), true), notes);

    Exception failure =
        assertThrows(IllegalStateException.class, () -> inspector.after(PASS, broken()));

    assertThat(failure)
        .hasMessageThat()
        .isEqualTo(
            "after careless, the IR of k (kernel) is broken: no statement around the jump has its label, in: break loop#3 (in K#k)");
    assertThat(notes.get(0).text()).contains("break loop#3");
  }

  @Test
  void nothingIsVerifiedUnlessAsked() {
    new Inspector(new Options(false, Set.of(), false), notes).after(PASS, broken());

    assertThat(notes).isEmpty();
  }

  /** The parent POM sets the property. */
  @Test
  void theseTestsVerifyEveryCompilation() {
    assertThat(Options.of(Map.of()).verifies()).isTrue();
  }
}
