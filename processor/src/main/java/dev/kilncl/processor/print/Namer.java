package dev.kilncl.processor.print;

import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the identifiers of one scope. A user's name stays as it is where that is known to be
 * safe, and else gets an underscore at its end, as no word of OpenCL, a driver or Kiln has.
 */
public final class Namer {
  private static final int MAX_LENGTH = 60;

  private static final Pattern MEMBER = Pattern.compile("[A-Z]\\w*[a-z]\\w*");

  private static final Pattern RESERVED_FAMILY =
      Pattern.compile(
          "(bool|u?char|u?short|u?int|u?long(long)?|float|double|half|quad)(\\d+(x\\d+)?)?"
              + "|v(load|store)a?\\d*|i\\d86");

  private static final Set<String> RESERVED =
      Resources.text("reserved-words.txt")
          .lines()
          .filter(line -> !line.startsWith("#"))
          .flatMap(line -> Stream.of(line.split(" ", -1)))
          .collect(Collectors.toUnmodifiableSet());

  private final @Nullable Namer outer;
  private final Set<String> taken = new HashSet<>();

  /** The names in scopes inside this one, which would hide a later name here. */
  private final Set<String> inner = new HashSet<>();

  private final Map<String, Integer> counts = new HashMap<>();

  /** Whether each name is safe. All scopes of a program share this. */
  private final Map<String, Boolean> verdicts;

  /** The scope of a program. */
  public Namer() {
    this.outer = null;
    this.verdicts = new HashMap<>();
  }

  /** A scope whose names do not hide those that {@code outer} has handed out. */
  public Namer(Namer outer) {
    this.outer = outer;
    this.verdicts = outer.verdicts;
  }

  /** Names a variable or label. */
  public String name(String wanted) {
    Boolean safe = verdicts.get(wanted);
    if (safe == null) {
      safe =
          isPlain(wanted)
              && !RESERVED.contains(wanted)
              && !RESERVED_FAMILY.matcher(wanted).matches();
      verdicts.put(wanted, safe);
    }
    return unique(ascii(wanted), safe);
  }

  /** Names something that belongs to a user's name, such as {@code x_length}. */
  public String derived(String owner, String suffix) {
    boolean safe = isPlain(owner) && !owner.equals("kiln") && !owner.equals("cl");
    return unique(ascii(owner) + "_" + suffix, safe);
  }

  /** Names a method as {@code Blas_saxpy}. */
  public String member(String className, String name) {
    String simple = className.substring(className.lastIndexOf('.') + 1);
    String joined = ascii(simple) + "_" + ascii(name.equals("<init>") ? "new" : name);
    return unique(joined, MEMBER.matcher(joined).matches());
  }

  /** Names a record's struct as {@code Shapes_Vec_t}. */
  public String type(String className) {
    return member(className, "t");
  }

  /** Drivers' macros, and the longer built-in names, have an underscore or start in upper case. */
  private static boolean isPlain(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      boolean follows = (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
      if ((c < 'a' || c > 'z') && (i == 0 || !follows)) {
        return false;
      }
    }
    return !name.isEmpty();
  }

  private String unique(String base, boolean safe) {
    while (true) {
      int count = counts.merge(base, 1, Integer::sum);
      String name = base + (count == 1 ? "" : "_" + count) + (safe ? "" : "_");
      if (!inner.contains(name)
          && (outer == null || !outer.taken.contains(name))
          && taken.add(name)) {
        if (outer != null) {
          outer.inner.add(name);
        }
        return name;
      }
    }
  }

  /** Spells any Java identifier with C's characters, starting with a letter. */
  private static String ascii(String name) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < name.length() && out.length() < MAX_LENGTH; i++) {
      char c = name.charAt(i);
      if (c == '_' || c == '$' || c == ' ') {
        out.append(i == 0 ? "v_" : "_");
      } else if (c < 0x80 && Character.isLetterOrDigit(c)) {
        out.append(c);
      } else {
        out.append('u').append(HexFormat.of().toHexDigits(c));
      }
    }
    return out.toString();
  }
}
