package dev.kilncl.processor.output;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.analyse.Plan;
import dev.kilncl.processor.analyse.Term;
import dev.kilncl.processor.c.CProgram;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Position;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.lower.Entry;
import dev.kilncl.processor.lower.LoweredClass;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes what the runtime needs to know about a class's kernels, as {@code docs/formats.md} says.
 */
public final class Descriptor {
  private static final int VERSION = 1;

  private final StringBuilder out = new StringBuilder();
  private final Map<Term, Integer> terms = new HashMap<>();

  private Descriptor() {}

  public static String of(LoweredClass lowered) {
    Descriptor descriptor = new Descriptor();
    descriptor.line("kiln-descriptor", VERSION);
    for (int number = 0; number < lowered.programs().size(); number++) {
      CProgram program = lowered.programs().get(number);
      descriptor.line(
          "program",
          number,
          flag(program.usesDoubles(), "doubles"),
          flag(program.fastMath(), "fast-math"));
    }
    for (int i = 0; i < lowered.sites().size(); i++) {
      descriptor.site(i + 1, lowered.sites().get(i));
    }
    lowered.kernels().forEach(descriptor::kernel);
    return descriptor.out.toString();
  }

  private void site(int number, Site site) {
    Position at = site.position();
    String kind = site instanceof Site.BadIndex ? "index" : "divide";
    line("site", number, kind, text(at.className()), text(at.method()), text(at.file()), at.line());
  }

  private void kernel(LoweredClass.Kernel kernel) {
    terms.clear();
    Plan plan = kernel.plan();
    Function function = plan.function();
    Position at = function.position();
    line("kernel", text(plan.kernel().signature()), kernel.program(), text(at.file()), at.line());
    for (int p = 0; p < function.parameters().size(); p++) {
      Variable parameter = function.parameters().get(p);
      String name = text(parameter.name());
      if (parameter.type() instanceof ArrayType array) {
        String read = flag(plan.use().read().contains(p), "read");
        line(
            "  array",
            array.element(),
            name,
            read,
            flag(plan.use().written().contains(p), "write"));
      } else {
        line(p < plan.kernel().indexCount() ? "  index" : "  scalar", parameter.type(), name);
      }
    }
    if (plan.kernel().reducer() != null) {
      line("  reduce", plan.kernel().reducer(), function.result());
    }
    line("  axes", words(plan.axes().stream()));
    plan.coverage().values().forEach(this::define);
    plan.versions().forEach(version -> define(version.test()));
    plan.coverage().forEach((parameter, term) -> line("  covers", parameter, number(term)));
    for (Entry entry : kernel.entries()) {
      line(
          "  version",
          entry.name(),
          number(entry.version().test()),
          entry.version().width(),
          entry.canFault() ? "faults" : "safe",
          words(entry.arguments().stream()));
    }
  }

  /** Writes a term after its operands. */
  private void define(Term term) {
    if (!terms.containsKey(term)) {
      term.operands().forEach(this::define);
      line(
          "  term",
          term.op().name().toLowerCase(Locale.ROOT),
          words(term.numbers().stream()),
          words(term.operands().stream().map(this::number)));
      terms.put(term, terms.size());
    }
  }

  private int number(Term term) {
    return requireNonNull(terms.get(term));
  }

  private void line(Object... words) {
    out.append(words(Stream.of(words))).append('\n');
  }

  private static String words(Stream<?> words) {
    return words.map(Object::toString).filter(w -> !w.isEmpty()).collect(Collectors.joining(" "));
  }

  private static String flag(boolean isSet, String word) {
    return isSet ? word : "";
  }

  /** Makes one word of any text. */
  private static String text(String text) {
    StringBuilder word = new StringBuilder(text.isEmpty() ? "%" : "");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > ' ' && c <= '~' && c != '%') {
        word.append(c);
      } else {
        word.append('%').append(HexFormat.of().toHexDigits(c));
      }
    }
    return word.toString();
  }
}
