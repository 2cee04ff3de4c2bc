package dev.kilncl.processor.output;

import dev.kilncl.processor.dependence.Sharing;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.group.GroupResources;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.HostInput;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.LoopSpec;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.lower.LoweredClass;
import dev.kilncl.processor.lower.Numbering;
import dev.kilncl.processor.parallel.HostProgram;
import dev.kilncl.processor.print.CProgram;
import dev.kilncl.processor.prove.Check;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Reach;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.read.Classes;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.TermTable;
import dev.kilncl.runtime.internal.term.Dependences;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes what the runtime needs to know about a class's kernels, as {@code docs/formats.md} says.
 */
public final class Descriptor {
  private static final int VERSION = 2;

  private final StringBuilder out = new StringBuilder();
  private final Map<Type, Integer> types = new HashMap<>();
  private TermTable terms = new TermTable();

  private Descriptor() {}

  public static String of(LoweredClass lowered, List<HostProgram> programs) {
    Descriptor descriptor = new Descriptor();
    descriptor.header(lowered);
    lowered.kernels().forEach(descriptor::kernel);
    List<KernelSpec> kernels = lowered.kernels().stream().map(each -> each.plan().spec()).toList();
    programs.forEach(program -> HostLines.write(program, kernels, descriptor::line));
    return descriptor.out.toString();
  }

  private void header(LoweredClass lowered) {
    line("kiln-descriptor", VERSION);
    for (int number = 0; number < lowered.programs().size(); number++) {
      CProgram program = lowered.programs().get(number);
      line(
          "program",
          number,
          flag(program.usesDoubles(), "doubles"),
          flag(program.fastMath(), "fast-math"),
          flag(program.usesLongAtomics(), "long-atomics"),
          flag(program.usesFence(), "fence"));
    }
    for (LoweredClass.Kernel kernel : lowered.kernels()) {
      LinkedKernel linked = kernel.plan().linked();
      linked.enums().forEach(this::define);
      List<Type> used = linked.declaration().signature().toList();
      // No class stands for the results of a program's folds.
      for (int p = 0; p < used.size() - (linked.spec().folds().isEmpty() ? 0 : 1); p++) {
        if (!Teams.isTeam(used.get(p)) && !linked.host().values().containsKey(p)) {
          used.get(p).parts().forEach(this::define);
        }
      }
    }
    Numbering numbers = lowered.numbers();
    numbers.asserting().forEach((name, number) -> line("asserts", number, Words.escape(name)));
    numbers.sites().forEach(this::site);
    numbers
        .formats()
        .forEach(
            (format, number) ->
                line(
                    "print",
                    number,
                    Words.escape(format.text()),
                    words(format.arguments().stream())));
  }

  private void define(Type type) {
    if (types.containsKey(type)) {
      return;
    }
    if (type instanceof EnumType e) {
      line(
          "type",
          types.size(),
          "enum",
          Words.escape(e.name()),
          words(e.constants().stream().map(Words::escape)));
      types.put(type, types.size());
    } else if (type instanceof RecordType sealed && sealed.isSealed()) {
      line(
          "type",
          types.size(),
          "sealed",
          Words.escape(sealed.name()),
          words(sealed.types().stream().skip(1).map(this::name)));
      types.put(type, types.size());
    } else if (type instanceof RecordType record) {
      Stream<String> components =
          record.components().stream().map(c -> Words.escape(c.name()) + " " + name(c.type()));
      line("type", types.size(), "record", Words.escape(record.name()), words(components));
      types.put(type, types.size());
    }
  }

  private String name(Type type) {
    if (type instanceof ArrayType array) {
      return name(array.element()) + "[]";
    }
    return type instanceof Primitive ? type.toString() : "@" + types.get(type);
  }

  private void site(Site site, int number) {
    Position at = site.position();
    String frame =
        words(Stream.of(at.className(), at.method(), at.file()).map(Words::escape))
            + " "
            + at.line();
    if (site instanceof Site.Thrown thrown) {
      Stream<String> made = Stream.of(thrown.exception(), thrown.parameter(), thrown.message());
      line("site", number, "throw", frame, words(made.filter(Objects::nonNull).map(Words::escape)));
    } else if (site instanceof Site.Made made) {
      line("site", number, "make", frame, words(made.recipe().stream().map(Words::escape)));
    } else {
      line("site", number, site instanceof Site.BadIndex ? "index" : "divide", frame);
    }
  }

  private void kernel(LoweredClass.Kernel kernel) {
    terms = new TermTable();
    Plan plan = kernel.plan();
    LinkedKernel linked = plan.linked();
    Function function = linked.declaration();
    Position at = function.position();
    line(
        "kernel",
        Words.escape(plan.spec().signature()),
        kernel.program(),
        Words.escape(at.file()),
        at.line());
    for (int p = 0; p < function.parameters().size(); p++) {
      parameter(plan, p, function.parameters().get(p));
    }
    host(linked.host());
    LoopSpec loop = plan.spec().loop();
    if (loop != null) {
      line("  loops", Words.escape(loop.lines()));
    }
    if (loop != null && !loop.folds().isEmpty()) {
      line(
          "  reduce cells",
          function.result().bytes(),
          words(loop.folds().stream().map(LoopSpec.Fold::cell)));
    } else if (function.result() != Primitive.VOID) {
      line("  reduce", Objects.toString(plan.spec().reducer(), "combine"), name(function.result()));
    }
    if (kernel.finish() != null) {
      line("  finish", kernel.finish());
    }
    if (linked.total(Program::privateBytes) > 0) {
      line("  private", linked.total(Program::privateBytes));
    }
    for (LinkedKernel.Copy copy : linked.copies()) {
      line(
          "  copies",
          Words.escape(copy.className()),
          Words.escape(copy.member()),
          copy.fingerprint());
    }
    GroupResources group = kernel.group();
    if (group == null) {
      line("  axes", words(plan.axes().stream()));
    } else if (group.isCollective()) {
      line(
          "  collective",
          group.bytes(),
          group.portableBytes(),
          group.bytesInTurns(),
          group.keptBytes(),
          flag(group.usesTiles(), "tiles"),
          flag(group.votes(), "unproved"));
    }
    Position doubles = StrayDoubles.find(linked);
    if (doubles != null) {
      line("  doubles", Words.escape(doubles.file()), doubles.line());
    }
    if (plan.hint() != null) {
      line("  " + plan.hint().name().toLowerCase(Locale.ROOT));
    }
    if (!plan.spec().isGroup() && plan.isLarge()) {
      line("  large");
    }
    if (plan.restricts() && !plan.ifDisjoint(plan.terms().constant(1)).is(1)) {
      line("  restrict");
    }
    launchTerms(plan, kernel.versions());
    for (LoweredClass.Version entry : kernel.versions()) {
      line(
          "  version",
          entry.name(),
          flag(entry.program() != kernel.program(), "program " + entry.program()),
          terms.number(entry.planned().test()),
          schedule(entry.planned().schedule(), function.result() != Primitive.VOID),
          entry.canFault() ? "faults" : "safe",
          words(entry.arguments().stream()),
          words(
              entry.computed().stream()
                  .map(each -> each.word() + ":" + terms.number(each.value()))));
    }
  }

  private void host(HostInput host) {
    for (HostInput.Parameter hidden : host.parameters()) {
      line("  hidden", hidden.source(), words(hidden.subject().stream().map(Words::escape)));
    }
    for (HostInput.Column column : host.columns()) {
      line(
          "  column",
          column.source(),
          Words.escape(column.className()),
          Words.escape(column.member()),
          column.word());
    }
    for (FieldName field : host.assumed()) {
      line("  assumes", Words.escape(field.owner()), Words.escape(field.name()));
    }
  }

  private String schedule(Schedule schedule, boolean reduces) {
    if (reduces || schedule.walk() == Schedule.Walk.ONCE) {
      return Integer.toString(schedule.width() * schedule.depth());
    }
    return schedule.width()
        + " "
        + schedule.walk().word()
        + (schedule.isTile() || schedule.walk() == Schedule.Walk.BLOCKS
            ? " " + schedule.height()
            : "")
        + (schedule.limits() == null ? "" : " " + limits(schedule.limits()));
  }

  private String limits(Schedule.Limits limits) {
    Schedule.Teamwork work = limits.teamwork();
    Stream<String> multiples =
        limits.runs().multiples().stream().map(term -> "of " + terms.number(term));
    return words(
        Stream.of(
            "sized",
            limits.most(),
            limits.bytes(),
            flag(
                limits.runs().longest() > 1,
                "runs " + limits.runs().longest() + " " + words(multiples)),
            work.rounds() == null ? "" : "rounds " + terms.number(work.rounds()),
            flag(work.isOrdered(), "ordered"),
            flag(work.keeps(), "keeps"),
            flag(work.phases() > 0, "phases " + work.phases() + " " + work.results())));
  }

  private void parameter(Plan plan, int p, Variable parameter) {
    String name = Words.escape(plan.linked().sourceName(p));
    String whole = plan.linked().host().values().get(p);
    if (whole != null) {
      int arrays = whole.lastIndexOf('[') + 1;
      line("  value", Words.escape(Classes.javaName(whole.substring(arrays))), arrays, name);
    } else if (Teams.isTeam(parameter.type())) {
      line("  grid", name, words(plan.spec().group().stream()));
    } else if (parameter.type() instanceof ArrayType array) {
      line(
          "  array",
          name(array.element()),
          name,
          flag(plan.use().read().contains(p), "read"),
          flag(plan.use().written().contains(p), "write"),
          flag(((ArrayType) plan.linked().argument(p)).isTracked(), "tracked"),
          flag(plan.own().contains(p), "own"));
    } else {
      line(p < plan.spec().indexCount() ? "  index" : "  scalar", name(parameter.type()), name);
    }
  }

  /** Writes the terms, and the lines but the versions' that refer to them. */
  private void launchTerms(Plan plan, List<LoweredClass.Version> entries) {
    plan.versions().forEach(version -> terms.number(version.test()));
    entries.forEach(entry -> entry.computed().forEach(each -> terms.number(each.value())));
    plan.versions().stream()
        .map(version -> version.schedule().limits())
        .filter(Objects::nonNull)
        .forEach(this::limits);
    long candidates = plan.versions().stream().filter(Plan.Version::isFast).count();
    int steps = candidates > 1 ? terms.number(plan.steps()) : -1;
    Sharing updates = plan.shared().updates();
    Term isApart = updates.shared().isEmpty() ? updates.apart() : plan.terms().constant(0);
    int own = isApart.is(1) ? -1 : terms.number(isApart);
    Dependences dependences = plan.shared().conflicts().numbered(terms);
    for (Reach reach : plan.reaches().values()) {
      terms.number(reach.first());
      terms.number(reach.last());
    }
    plan.coverage().values().forEach(terms::number);
    Map<Term, Check> reasons = new LinkedHashMap<>();
    for (Check check : plan.checks()) {
      for (Term condition : check.conditions()) {
        // One that another implies is no part of the test.
        if (terms.has(condition)) {
          reasons.putIfAbsent(condition, check);
        }
      }
    }
    for (Term term : terms.terms()) {
      out.append("  term ").append(term.op().name().toLowerCase(Locale.ROOT));
      for (long number : term.numbers()) {
        out.append(' ').append(number);
      }
      for (Term operand : term.operands()) {
        out.append(' ').append(terms.number(operand));
      }
      out.append('\n');
    }
    plan.reaches()
        .forEach(
            (p, reach) ->
                line("  reaches", p, terms.number(reach.first()), terms.number(reach.last())));
    plan.coverage().forEach((parameter, term) -> line("  covers", parameter, terms.number(term)));
    reasons.forEach(
        (condition, check) ->
            line(
                "  requires",
                terms.number(condition),
                check.array() == null ? "divisor" : "index",
                Words.escape(check.arrayName()),
                Words.escape(check.position().file()),
                check.position().line()));
    if (steps >= 0) {
      line("  steps", steps);
    }
    if (own >= 0) {
      line("  updates", own);
    }
    if (!dependences.accesses().isEmpty()) {
      accesses(dependences);
    }
  }

  private void accesses(Dependences dependences) {
    line("  coordinates", dependences.unordered(), words(dependences.extents().stream()));
    dependences.apart().forEach((parameter, test) -> line("  apart", parameter, test));
    for (var access : dependences.accesses()) {
      line(
          "  access",
          access.parameter(),
          access.kind().name().toLowerCase(Locale.ROOT),
          access.element(),
          access.guard(),
          access.effect(),
          Words.escape(access.file()),
          access.line());
    }
  }

  private void line(Object... words) {
    int start = out.length();
    for (Object word : words) {
      String text = word.toString();
      out.append(out.length() == start || text.isEmpty() ? "" : " ").append(text);
    }
    out.append('\n');
  }

  private static String words(Stream<?> words) {
    return words.map(Object::toString).filter(w -> !w.isEmpty()).collect(Collectors.joining(" "));
  }

  private static String flag(boolean isSet, String word) {
    return isSet ? word : "";
  }
}
