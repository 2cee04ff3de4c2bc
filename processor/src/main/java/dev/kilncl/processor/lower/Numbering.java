package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Numbers what the C of a class refers to and its descriptor explains. */
public final class Numbering {
  /** A format, and the types of its arguments. */
  public record Format(String text, List<Primitive> arguments) {}

  private final Map<Site, Integer> sites = new LinkedHashMap<>();
  private final Map<Format, Integer> formats = new LinkedHashMap<>();
  private final Map<String, Integer> asserting = new LinkedHashMap<>();

  int site(Site site) {
    return sites.computeIfAbsent(site, unused -> sites.size() + 1);
  }

  int format(Stmt.Print print) {
    Format format =
        new Format(print.format(), print.arguments().stream().map(Expr::primitive).toList());
    return formats.computeIfAbsent(format, unused -> formats.size() + 1);
  }

  int asserting(String className) {
    return asserting.computeIfAbsent(className, unused -> asserting.size());
  }

  public Map<Site, Integer> sites() {
    return Collections.unmodifiableMap(sites);
  }

  public Map<Format, Integer> formats() {
    return Collections.unmodifiableMap(formats);
  }

  /** The top-level classes whose assertions the code holds. */
  public Map<String, Integer> asserting() {
    return Collections.unmodifiableMap(asserting);
  }
}
