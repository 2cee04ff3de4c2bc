package dev.kilncl.processor.c;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The support functions that one program uses, out of those in the {@code .cl} resources. */
public final class Support {
  private static final Pattern REFERENCE = Pattern.compile("\\bkiln_\\w+");
  private static final Map<String, String> LIBRARY = load();

  private final Map<String, String> used = new LinkedHashMap<>();

  private static Map<String, String> load() {
    Map<String, String> library = new HashMap<>();
    for (String file : List.of("support.cl", "atomics.cl", "groups.cl", "tiles.cl", "turns.cl")) {
      Stream.of(Resources.text(file).split("(?m)^//@ ", -1))
          .skip(1)
          .forEach(
              section -> {
                int end = section.indexOf('\n');
                List<String> head = List.of(section.substring(0, end).split(" ", -1));
                expand(
                    head.get(0) + "\n" + section.substring(end + 1).strip(),
                    head.subList(1, head.size()),
                    library);
              });
    }
    return library;
  }

  /** Instantiates a section, whose first line is its name, for the words of its head. */
  private static void expand(String text, List<String> words, Map<String, String> library) {
    if (words.isEmpty()) {
      int end = text.indexOf('\n');
      library.put(text.substring(0, end), text.substring(end + 1));
    } else if (words.get(0).contains("=")) {
      String[] choice = words.get(0).split("=", 2);
      for (String value : choice[1].split(",", -1)) {
        expand(text.replace("$" + choice[0], value), words.subList(1, words.size()), library);
      }
    } else {
      for (String type : words) {
        boolean isNarrow = type.equals("int") || type.equals("float");
        expand(
            text.replace("$T", type)
                .replace("$I", isNarrow ? "int" : "long")
                .replace("$FRACTION", isNarrow ? "23" : "52")
                .replace("$REGISTER", isNarrow ? "r" : "l")
                .replace("$MASK", isNarrow ? "31" : "63")
                .replace("$ATOM", isNarrow ? "atomic" : "atom"),
            List.of(),
            library);
      }
    }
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
