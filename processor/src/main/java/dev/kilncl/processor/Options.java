package dev.kilncl.processor;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What javac's {@code -A} options ask of the pipeline.
 *
 * @param dumped the passes after which the IR is printed
 * @param verifies whether the IR is checked after every pass
 */
record Options(boolean reportsChecks, Set<String> dumped, boolean verifies) {
  private static final String CHECKS = "kiln.checks";
  private static final String DUMP = "kiln.dump";
  private static final String VERIFY = "kiln.verify";
  private static final String ALL = "all";

  /** The system property with which Kiln's tests verify every compilation in their JVM. */
  private static final String VERIFY_IN_TESTS = "kiln.test.verify";

  static final Set<String> NAMES = Set.of(CHECKS, DUMP, VERIFY);

  static Options of(Map<String, String> given) {
    Set<String> dumped = new LinkedHashSet<>();
    if (given.containsKey(DUMP)) {
      for (String name : Objects.requireNonNullElse(given.get(DUMP), "").split(",", -1)) {
        dumped.add(name.strip());
      }
    }
    return new Options(
        isSet(given, CHECKS), dumped, isSet(given, VERIFY) || Boolean.getBoolean(VERIFY_IN_TESTS));
  }

  private static boolean isSet(Map<String, String> given, String name) {
    return !"false".equals(given.getOrDefault(name, "false"));
  }

  boolean dumps(String pass) {
    return dumped.contains(pass) || dumped.contains(ALL);
  }

  /** The message for the user, if the options name a pass that does not exist. */
  Optional<String> error() {
    for (String name : dumped) {
      if (!name.equals(ALL) && !Pipeline.passNames().contains(name)) {
        return Optional.of(
            "[Kiln] -A"
                + DUMP
                + (name.isEmpty()
                    ? " lacks the name of a pass"
                    : " names the unknown pass '" + name + "'")
                + ". Give '"
                + ALL
                + "', or some of these with commas between them: "
                + String.join(", ", Pipeline.passNames())
                + ".");
      }
    }
    return Optional.empty();
  }
}
