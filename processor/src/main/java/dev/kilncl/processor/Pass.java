package dev.kilncl.processor;

import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.Program;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One entry of the {@link Pipeline}.
 *
 * @param name what {@code -Akiln.dump} calls it. A pass that runs several times may keep one name
 * @param form what holds for the IR afterwards
 */
record Pass(String name, Form form, Step step) {
  /** The work of a pass. */
  interface Step {
    /** Adds errors to {@code problems}, and returns nothing if it cannot go on. */
    Optional<? extends KernelCode> run(KernelCode code, List<Problem> problems);
  }

  /** A pass from one program to another, which may stand anywhere once there are programs. */
  static Pass onPrograms(String name, Form form, UnaryOperator<Program> pass) {
    return new Pass(name, form, (code, problems) -> Optional.of(code.map(pass)));
  }

  /** A pass on the whole kernel, which the pass before it must leave as an {@code input}. */
  static <T extends KernelCode> Pass on(
      Class<T> input,
      String name,
      Form form,
      java.util.function.Function<T, ? extends KernelCode> pass) {
    return new Pass(name, form, (code, problems) -> Optional.of(pass.apply(input.cast(code))));
  }

  /** A pass that only finds errors. */
  static <T extends KernelCode> Pass check(
      Class<T> input, String name, Form form, java.util.function.Function<T, List<Problem>> pass) {
    return new Pass(
        name,
        form,
        (code, problems) -> {
          problems.addAll(pass.apply(input.cast(code)));
          return Optional.of(code);
        });
  }
}
