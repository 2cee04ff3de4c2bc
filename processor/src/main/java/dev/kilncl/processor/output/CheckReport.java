package dev.kilncl.processor.output;

import dev.kilncl.processor.dependence.Sharing;
import dev.kilncl.processor.dependence.Update;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.prove.Check;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;

/** Says, for the option {@code kiln.checks}, which checks a kernel keeps and why. */
public final class CheckReport {
  private CheckReport() {}

  public static List<Note> of(Plan plan) {
    return of(plan, plan.spec().name(), plan.linked().declaration().position());
  }

  static List<Note> of(Plan plan, String subject, Position at) {
    List<Note> notes = new ArrayList<>();
    notes.add(new Note(summary(plan, subject), at));
    for (Check check : plan.checks()) {
      if (check.reason() != null) {
        notes.add(
            new Note(
                "In " + plan.spec().name() + ", " + describe(check, check.reason()),
                check.position()));
      }
    }
    Sharing updates = plan.shared().updates();
    for (Update update : updates.atomic()) {
      String when =
          updates.shared().contains(update)
              ? ", because other work-items may update the same element"
              : " in launches that do not keep the elements of work-items apart";
      notes.add(
          new Note(
              "In "
                  + plan.spec().name()
                  + ", this update is atomic"
                  + when
                  + ". If none ever meet, @SuppressWarnings(\"kiln:atomic\") keeps it plain.",
              update.store().position()));
    }
    Position doubles = StrayDoubles.find(plan.linked());
    if (doubles != null) {
      notes.add(
          new Note(
              "In "
                  + plan.spec().name()
                  + ", this line computes in doubles, which most GPUs are slow at. Literals such as 0.5f and FloatMath keep it in floats.",
              doubles));
    }
    return notes.stream().distinct().toList();
  }

  private static String summary(Plan plan, String subject) {
    List<String> parts = new ArrayList<>();
    for (Check.Placement placement : Check.Placement.values()) {
      long count = plan.checks().stream().filter(check -> check.placement() == placement).count();
      if (count > 0) {
        parts.add(count + " " + words(placement));
      }
    }
    String checks = parts.isEmpty() ? "none" : String.join(", ", parts);
    return "The checks of " + subject + ": " + checks + "." + schedules(plan);
  }

  private static String schedules(Plan plan) {
    StringBuilder text = new StringBuilder();
    for (Plan.Version version : plan.versions()) {
      if (version.kind() == Plan.Kind.SCHEDULED
          || (version.kind() == Plan.Kind.FAST && version.schedule().width() > 1)) {
        text.append(" In large launches").append(version.schedule().describe()).append('.');
      }
    }
    return text.toString();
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
