package dev.kilncl.fuzz;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.Grid;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which version of a kernel a launch takes, by evaluating its descriptor as docs/formats.md
 * specifies, to measure what a run has covered. It also tells what the kernel needs of a device.
 */
final class Versions {
  private static final BigInteger LEAST = BigInteger.valueOf(Long.MIN_VALUE);
  private static final BigInteger MOST = BigInteger.valueOf(Long.MAX_VALUE);

  private final List<List<String>> lines;
  private final List<String> needs;

  Versions(String descriptor, String kernel) {
    lines =
        descriptor
            .lines()
            .dropWhile(line -> !line.startsWith("kernel " + kernel + "("))
            .skip(1)
            .takeWhile(line -> !line.startsWith("kernel "))
            .map(line -> List.of(line.strip().replaceFirst(" program \\d+", "").split(" ", -1)))
            .toList();
    String program = words(descriptor, "kernel " + kernel + "(").get(2);
    needs = words(descriptor, "program " + program);
  }

  private static List<String> words(String descriptor, String start) {
    String line = descriptor.lines().filter(it -> it.startsWith(start)).findFirst().orElseThrow();
    return List.of(line.split(" ", -1));
  }

  /** Returns what the kernel needs and a device lacks, as a refusal names it, or null. */
  @Nullable String lack(Device device) {
    if (needs.contains("doubles") && !device.supportsDoubles()) {
      return "double precision";
    }
    return needs.contains("long-atomics") && !device.supportsLongAtomics()
        ? "64-bit atomics"
        : null;
  }

  void count(
      Object[] arguments, List<Integer> sources, Map<Integer, Fenced> fenced, Counts counts) {
    if (!linesOf("hidden").isEmpty()) {
      // The test may depend on static fields, which are no arguments.
      return;
    }
    List<Long> terms = new ArrayList<>();
    for (List<String> line : linesOf("term")) {
      List<Long> operands = line.stream().skip(2).map(Long::valueOf).toList();
      int p = operands.get(0).intValue();
      int q = operands.get(operands.size() - 1).intValue();
      terms.add(
          switch (line.get(1)) {
            case "const" -> operands.get(0);
            case "coordinate" -> 0L;
            case "extent", "scalar" -> leaves(arguments[p]).get(0);
            case "field" -> leaves(arguments[p]).get(q);
            case "groups" -> (long) ((Grid) arguments[0]).groupCount(p, 1);
            case "length" -> length(arguments[p], 0);
            case "inner" -> length(arguments[p], q);
            case "aligned" -> {
              // Records and narrow elements may need less or more than this.
              Fenced array = fenced.get(sources.get(p));
              yield array == null || array.offset % 16 == 0 ? 1L : 0L;
            }
            case "disjoint" -> sources.get(p).equals(sources.get(q)) ? 0L : 1L;
            default ->
                apply(line.get(1), operands.stream().map(t -> terms.get(t.intValue())).toList());
          });
    }
    Predicate<List<String>> holds = line -> terms.get(Integer.parseInt(line.get(2))) == 1;
    List<List<String>> versions = linesOf("version");
    List<String> taken = versions.stream().filter(holds).findFirst().orElseThrow();
    if (versions.indexOf(taken) < versions.size() - 1) {
      counts.add(Count.FAST);
    }
    if (taken.contains("safe")) {
      counts.add(Count.UNCHECKED);
    }
    if (!taken.get(3).equals("1")) {
      counts.add(Count.WIDE);
    }
    Map.of(
            "tile",
            Count.TILED,
            "segments",
            Count.SEGMENTS,
            "blocks",
            Count.BLOCKS,
            "strips",
            Count.STRIPS,
            "chunks",
            Count.CHUNKS,
            "teams",
            Count.TEAMS,
            "bins",
            Count.BINNED)
        .forEach(
            (walk, count) -> {
              if (versions.stream()
                  .filter(holds)
                  .anyMatch(version -> version.get(4).endsWith(walk))) {
                counts.add(count);
              }
            });
    if (versions.stream().filter(holds).anyMatch(version -> version.contains("runs"))) {
      counts.add(Count.RUNS);
    }
    if (fenced.isEmpty() && linesOf("covers").stream().anyMatch(holds)) {
      counts.add(Count.COVERING);
    }
  }

  private List<List<String>> linesOf(String kind) {
    return lines.stream().filter(line -> line.get(0).equals(kind)).toList();
  }

  private static long apply(String operation, List<Long> operands) {
    long a = operands.get(0);
    long b = operands.get(Math.min(1, operands.size() - 1));
    return switch (operation) {
      case "add" -> clamped(BigInteger::add, a, b);
      case "sub" -> clamped(BigInteger::subtract, a, b);
      case "mul" -> clamped(BigInteger::multiply, a, b);
      case "div" -> b == 0 ? 0 : clamped(BigInteger::divide, a, b);
      case "shr" -> a >> b;
      case "wrap" -> (int) a;
      case "bits" -> Long.SIZE - Long.numberOfLeadingZeros(a);
      case "min" -> Math.min(a, b);
      case "max" -> Math.max(a, b);
      case "le" -> a <= b ? 1 : 0;
      case "eq" -> a == b ? 1 : 0;
      case "select" -> a != 0 ? b : operands.get(2);
      default -> throw new IllegalArgumentException("Unknown term: " + operation);
    };
  }

  private static long clamped(BinaryOperator<BigInteger> operation, long a, long b) {
    return operation
        .apply(BigInteger.valueOf(a), BigInteger.valueOf(b))
        .max(LEAST)
        .min(MOST)
        .longValue();
  }

  private static long length(Object array, int level) {
    int length = Array.getLength(array);
    return level == 0 || length == 0 ? length : length(Array.get(array, 0), level - 1);
  }

  @SuppressWarnings("EnumOrdinal") // An enum is its ordinal on the device.
  private static List<Long> leaves(Object value) {
    if (value instanceof Number number) {
      return List.of(number.longValue());
    } else if (value instanceof Character character) {
      return List.of((long) character);
    } else if (value instanceof Boolean truth) {
      return List.of(truth ? 1L : 0L);
    } else if (value instanceof Enum<?> constant) {
      return List.of((long) constant.ordinal());
    }
    return Stream.of(value.getClass().getRecordComponents())
        .flatMap(c -> leaves(Reflection.call(value.getClass(), c.getName(), value)).stream())
        .toList();
  }
}
