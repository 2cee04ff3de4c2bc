package dev.kilncl.processor.verify;

import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Program;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the first place where a program breaks the rules of a {@link Form}. */
public final class Verifier {
  private Verifier() {}

  /** Says what is wrong, and in which function, if anything is. */
  public static Optional<String> check(Program program, Form form) {
    Effects effects = Effects.of(program);
    Function kernel = program.kernel();
    Map<String, Function> earlier = new HashMap<>();
    for (Function function : program.functions().values()) {
      try {
        ScopeRules.check(function);
        new TypeRules(function, form, earlier).check();
        new FormRules(form, effects, function.id().equals(kernel.id())).check(function);
      } catch (Violation violation) {
        return Optional.of(violation.getMessage() + " (in " + function.id() + ")");
      }
      earlier.put(function.id(), function);
    }
    return Optional.empty();
  }
}
