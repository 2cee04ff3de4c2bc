package dev.kilncl.processor.print;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The support functions that one program uses, out of those in the {@code .cl} resources. */
public final class Support {
  private static final String MARK = "\n//@ ";
  private static final String PREFIX = "kiln_";
  private static final Map<String, String> NARROW =
      Map.of("boolean", "uchar", "byte", "char", "char", "ushort");
  private static final Map<String, String> LIBRARY = load();

  private final Map<String, String> used = new LinkedHashMap<>();

  private static Map<String, String> load() {
    Map<String, String> library = new HashMap<>();
    for (String file :
        List.of("support.cl", "atomics.cl", "groups.cl", "runs.cl", "tiles.cl", "turns.cl")) {
      // What stands before the first mark is a comment.
      String text = "\n" + Resources.text(file);
      for (int mark = text.indexOf(MARK); mark >= 0; ) {
        int next = text.indexOf(MARK, mark + 1);
        int end = text.indexOf('\n', mark + 1);
        List<String> head = List.of(text.substring(mark + MARK.length(), end).split(" ", -1));
        String body = text.substring(end, next < 0 ? text.length() : next).strip();
        expand(head.get(0) + "\n" + body, head.subList(1, head.size()), library);
        mark = next;
      }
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
                .replace("$C", NARROW.getOrDefault(type, type))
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
      for (int at = source.indexOf(PREFIX); at >= 0; at = source.indexOf(PREFIX, at + 1)) {
        if (!isInWord(source, at - 1)) {
          String other = wordAt(source, at);
          if (!other.equals(name) && offers(other)) {
            use(other);
          }
        }
      }
      used.put(name, source);
    }
    return name;
  }

  private static String wordAt(String source, int start) {
    int end = start;
    while (isInWord(source, end)) {
      end++;
    }
    return source.substring(start, end);
  }

  private static boolean isInWord(String source, int at) {
    return at >= 0
        && at < source.length()
        && (source.charAt(at) == '_' || Character.isLetterOrDigit(source.charAt(at)));
  }

  public List<String> sources() {
    return List.copyOf(used.values());
  }
}
