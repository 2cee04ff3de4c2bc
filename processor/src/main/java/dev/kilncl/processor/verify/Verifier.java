package dev.kilncl.processor.verify;

import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the first place where a program breaks the rules of a {@link Form}. */
public final class Verifier {
  private Verifier() {}

  /** Says what is wrong, and in which function, if anything is. */
  public static Optional<String> check(Program program, Form form) {
    Effects effects = Effects.of(program);
    Function last = program.kernel();
    Set<String> cooperating = new HashSet<>(Set.of(last.id()));
    if (form.isAtLeast(Form.ENTRY)) {
      Nodes.find(Expr.Call.class, last.body()).forEach(call -> cooperating.add(call.function()));
    }
    Map<String, Function> earlier = new HashMap<>();
    for (Function function : program.functions().values()) {
      try {
        ScopeRules.check(function);
        new TypeRules(function, form, earlier).check();
        boolean isEntry = form.isAtLeast(Form.ENTRY) && function.id().equals(last.id());
        new FormRules(function, form, effects, cooperating.contains(function.id()), isEntry)
            .check();
        EntryRules.check(function, isEntry, effects);
      } catch (Violation violation) {
        return Optional.of(violation.getMessage() + " (in " + function.id() + ")");
      }
      earlier.put(function.id(), function);
    }
    return Optional.empty();
  }
}
