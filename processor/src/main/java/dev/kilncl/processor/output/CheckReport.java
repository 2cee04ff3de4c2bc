package dev.kilncl.processor.output;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.prove.Check;
import dev.kilncl.processor.prove.IndexMapping;
import dev.kilncl.processor.prove.Plan;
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
      if (check.reason() != null) {
        notes.add(
            new Note(
                "In " + plan.spec().name() + ", " + describe(check, check.reason()),
                check.position()));
      }
    }
    return notes.stream().distinct().toList();
  }

  private static String summary(Plan plan) {
    List<String> parts = new ArrayList<>();
    for (Check.Placement placement : Check.Placement.values()) {
      long count = plan.checks().stream().filter(check -> check.placement() == placement).count();
      if (count > 0) {
        parts.add(count + " " + words(placement));
      }
    }
    String checks = parts.isEmpty() ? "none" : String.join(", ", parts);
    return "The checks of "
        + plan.spec().name()
        + ": "
        + checks
        + "."
        + layout(plan.versions().get(0).mapping());
  }

  private static String layout(IndexMapping mapping) {
    if (mapping.isTile()) {
      return " In a large launch"
          + (mapping.walk() == IndexMapping.Walk.GPU_TILE ? " on a GPU" : "")
          + " a work-item takes "
          + mapping.width()
          + " x "
          + mapping.height()
          + " indices, the fastest axis first.";
    } else if (!mapping.bins().isEmpty()) {
      return " In a large launch a group gathers its additions to arrays of up to "
          + BinAtomics.room(mapping)
          + " ints.";
    }
    return mapping.width() > 1
        ? " A work-item takes vectors of " + mapping.width() + " indices."
        : "";
  }

  private static String words(Check.Placement placement) {
    return switch (placement) {
      case PROVED -> "never made";
      case BEFORE_LAUNCH -> "made before the launch";
      case BEFORE_LOOP -> "made before the loop";
      case AFTER_LOOP -> "made without a branch";
      case REMAINS -> "made each time";
    };
  }

  private static String describe(Check check, Check.Reason reason) {
    boolean isDivisor = check.array() == null;
    String subject =
        isDivisor
            ? "this divisor"
            : check.array() instanceof Expr.Read array
                ? "this index of " + array.variable().name()
                : "this index";
    String why =
        switch (reason) {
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
        check.placement() != Check.Placement.REMAINS
            ? ""
            : isDivisor
                ? " Math.max(divisor, 1) needs none."
                : " An index that is masked, clamped or guarded on both sides needs none.";
    return "the check of "
        + subject
        + " is "
        + words(check.placement())
        + ", because "
        + why
        + "."
        + cure;
  }
}
