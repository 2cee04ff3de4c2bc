package dev.kilncl.processor.output;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.prove.Check;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Portion;
import dev.kilncl.processor.schedule.BinAtomics;
import java.util.ArrayList;
import java.util.List;

/** Says, for the option {@code kiln.checks}, which checks a kernel keeps and why. */
public final class CheckReport {
  private CheckReport() {}

  public static List<Note> of(Plan plan) {
    List<Note> notes = new ArrayList<>();
    notes.add(new Note(summary(plan), plan.linked().declaration().position()));
    for (Check check : plan.checks()) {
      if (check.doubt() != null) {
        notes.add(
            new Note(
                "In " + plan.spec().name() + ", " + describe(check, check.doubt()),
                check.position()));
      }
    }
    return notes.stream().distinct().toList();
  }

  private static String summary(Plan plan) {
    List<String> parts = new ArrayList<>();
    for (Check.Fate fate : Check.Fate.values()) {
      long count = plan.checks().stream().filter(check -> check.fate() == fate).count();
      if (count > 0) {
        parts.add(count + " " + words(fate));
      }
    }
    String checks = parts.isEmpty() ? "none" : String.join(", ", parts);
    return "The checks of "
        + plan.spec().name()
        + ": "
        + checks
        + "."
        + layout(plan.versions().get(0).portion());
  }

  private static String layout(Portion portion) {
    if (portion.isTile()) {
      return " In a large launch"
          + (portion.walk() == Portion.Walk.GPU_TILE ? " on a GPU" : "")
          + " a work-item takes "
          + portion.width()
          + " x "
          + portion.height()
          + " indices, the fastest axis first.";
    } else if (!portion.bins().isEmpty()) {
      return " In a large launch a group gathers its additions to arrays of up to "
          + BinAtomics.room(portion)
          + " ints.";
    }
    return portion.width() > 1
        ? " A work-item takes vectors of " + portion.width() + " indices."
        : "";
  }

  private static String words(Check.Fate fate) {
    return switch (fate) {
      case PROVED -> "never made";
      case BEFORE_LAUNCH -> "made before the launch";
      case BEFORE_LOOP -> "made before the loop";
      case AFTER_LOOP -> "made without a branch";
      case REMAINS -> "made each time";
    };
  }

  private static String describe(Check check, Check.Doubt doubt) {
    boolean isDivisor = check.array() == null;
    String subject =
        isDivisor
            ? "this divisor"
            : check.array() instanceof Expr.Read array
                ? "this index of " + array.variable().name()
                : "this index";
    String reason =
        switch (doubt) {
          case ELEMENT -> "it depends on an array's element";
          case FLOATING -> "it is converted from a floating value";
          case INTRINSIC ->
              "it depends on the result of an atomic, a vector or a collective operation";
          case LOOP ->
              "it depends on a variable that a loop changes, and that the loop's test does not bound";
          case ARITHMETIC -> "no bounds are known for the arithmetic behind it";
          case OUTSIDE ->
              isDivisor ? "its range holds zero" : "its range reaches outside the array";
        };
    String cure =
        check.fate() != Check.Fate.REMAINS
            ? ""
            : isDivisor
                ? " Math.max(divisor, 1) needs none."
                : " An index that is masked, clamped or guarded on both sides needs none.";
    return "the check of "
        + subject
        + " is "
        + words(check.fate())
        + ", because "
        + reason
        + "."
        + cure;
  }
}
