package dev.kilncl.processor.c;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The support functions that one program uses, out of those in {@code support.cl}. */
public final class Support {
  private static final Pattern REFERENCE = Pattern.compile("\\bkiln_\\w+");
  private static final Map<String, String> LIBRARY = parse(Resources.text("support.cl"));

  private final Map<String, String> used = new LinkedHashMap<>();

  private static Map<String, String> parse(String file) {
    Map<String, String> library = new HashMap<>();
    List<String> sections = List.of(file.split("(?m)^//@ ", -1));
    for (String section : sections.subList(1, sections.size())) {
      int end = section.indexOf('\n');
      List<String> head = List.of(section.substring(0, end).split(" ", -1));
      String source = section.substring(end + 1).strip();
      if (head.size() == 1) {
        library.put(head.get(0), source);
      }
      for (String type : head.subList(1, head.size())) {
        boolean isNarrow = type.equals("int") || type.equals("float");
        library.put(
            head.get(0).replace("$T", type),
            source
                .replace("$T", type)
                .replace("$I", isNarrow ? "int" : "long")
                .replace("$FRACTION", isNarrow ? "23" : "52")
                .replace("$REGISTER", isNarrow ? "r" : "l")
                .replace("$MASK", isNarrow ? "31" : "63"));
      }
    }
    return library;
  }

  public static boolean offers(String name) {
    return LIBRARY.containsKey(name);
  }

  /** Includes a definition of the library, after those that it needs, and returns its name. */
  public String use(String name) {
    return define(name, requireNonNull(LIBRARY.get(name), name));
  }

  /** Includes a definition that depends on the user's types, and returns its name. */
  public String define(String name, String source) {
    if (!used.containsKey(name)) {
      REFERENCE
          .matcher(source)
          .results()
          .map(reference -> reference.group())
          .filter(other -> !other.equals(name) && offers(other))
          .forEach(this::use);
      used.put(name, source);
    }
    return name;
  }

  public List<String> sources() {
    return List.copyOf(used.values());
  }
}
