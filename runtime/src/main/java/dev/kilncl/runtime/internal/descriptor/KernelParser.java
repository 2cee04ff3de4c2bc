package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.RecordType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the lines of one kernel. A line may refer only to parameters and terms above it. */
final class KernelParser {
  private static final int MAX_INDICES = 3;
  private static final int MAX_DIMENSIONS = 3;
  private static final int MAX_WIDTH = 64;
  private static final int MAX_STRIP = 4096;

  private final Line header;
  private final TypeTable types;
  private final String signature;
  private final int program;
  private final String file;
  private final int sourceLine;
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<Integer> axes = new ArrayList<>();
  private final Operands operands = new Operands(parameters);
  private final TermParser terms = new TermParser(operands);
  private final HostInputParser host = new HostInputParser();
  private final List<Version> versions = new ArrayList<>();
  private final List<KernelSpec.Copy> copies = new ArrayList<>();
  private final List<KernelSpec.Copy> needs = new ArrayList<>();
  private KernelSpec.@Nullable Reduce reduce;
  private @Nullable String finish;
  private String loops = "";
  private int privateBytes;
  private boolean restricts;
  private @Nullable String doubles;
  private KernelSpec.@Nullable Hint hint;
  private boolean isLarge;
  private int indices;
  private final List<Integer> groupSizes = new ArrayList<>();
  private Group.@Nullable Cooperation cooperation;

  KernelParser(Line header, TypeTable types) {
    this.types = types;
    this.header = header;
    signature = header.text();
    header.require(signature.indexOf('(') > 0, "the signature has no parameter list");
    program = header.natural();
    file = header.text();
    sourceLine = header.natural();
  }

  void read(String keyword, Line line) {
    switch (keyword) {
      case "index" -> readIndex(line);
      case "scalar" ->
          parameters.add(
              new Parameter(Parameter.Kind.SCALAR, types.resolve(line, line.word()), line.text()));
      case "array" -> readArray(line);
      case "value" -> {
        host.addValue(parameters.size(), types.structure(line));
        parameters.add(new Parameter(Parameter.Kind.VALUE, ElementType.INT, line.text()));
      }
      case "grid" -> readGrid(line);
      case "collective" ->
          cooperation =
              new Group.Cooperation(
                  line.natural(),
                  line.natural(),
                  line.natural(),
                  line.natural(),
                  line.accept("tiles"),
                  line.accept("unproved"));
      case "hidden" -> host.readHidden(line, parameters.size());
      case "column" -> host.readColumn(line);
      case "assumes" -> host.readAssumed(line);
      case "doubles" -> doubles = line.text() + ":" + line.natural();
      case "loops" -> loops = line.text();
      case "restrict" -> restricts = true;
      case "private" -> privateBytes = line.natural();
      case "copies" -> copies.add(new KernelSpec.Copy(line.text(), line.text(), line.word()));
      case "needs" -> needs.add(new KernelSpec.Copy(line.text(), line.text(), line.word()));
      case "reduce" -> readReduce(line);
      case "finish" -> readFinish(line);
      case "axes" -> readAxes(line);
      case "shares", "patches", "gathers" -> hint = line.choice(keyword, KernelSpec.Hint.values());
      case "large" -> isLarge = true;
      case "version" -> readVersion(line);
      default -> terms.read(keyword, line);
    }
  }

  KernelSpec finish(int programCount) {
    header.require(program < programCount, "the kernel's program is missing");
    header.require(
        (indices > 0 || !groupSizes.isEmpty()) && axes.size() == indices,
        "the kernel's axes are missing");
    header.require(groupSizes.isEmpty() || reduce == null, "a group kernel has no result");
    header.require(!versions.isEmpty(), "the kernel has no version");
    header.require(
        versions.get(versions.size() - 1).walk().isGeneral(),
        "the last version suits only some launches");
    boolean prints = false;
    for (Version version : versions) {
      header.require(version.program() < programCount, "a version's program is missing");
      header.require(
          version.takes(Version.Source.PARTIALS, -1) == (reduce != null),
          "exactly the versions of a reduction take partials");
      header.require(
          version.takes(Version.Source.FILLED, -1)
              == (reduce != null && reduce.operation() == null && reduce.cells().isEmpty()),
          "exactly the versions with a combiner take filled");
      for (int p = 0; p < parameters.size(); p++) {
        header.require(
            !parameters.get(p).tracked()
                || !version.takes(Version.Source.BUFFER, p)
                || version.takes(Version.Source.WRITTEN, p),
            "a version that touches a tracked array takes written");
      }
      prints |= version.takes(Version.Source.OUTPUT, -1);
    }
    return new KernelSpec(
        signature,
        program,
        file,
        sourceLine,
        loops,
        List.copyOf(parameters),
        host.finish(),
        reduce,
        finish,
        privateBytes,
        prints,
        restricts,
        List.copyOf(copies),
        List.copyOf(needs),
        groupSizes.isEmpty() ? null : new Group(List.copyOf(groupSizes), cooperation),
        List.copyOf(axes),
        hint,
        isLarge,
        List.copyOf(terms.terms),
        List.copyOf(terms.reaches),
        List.copyOf(terms.covers),
        List.copyOf(terms.requirements),
        doubles,
        terms.steps,
        terms.updates,
        terms.dependences(),
        terms.effectTerms(),
        List.copyOf(versions));
  }

  private void readIndex(Line line) {
    ElementType type = line.type();
    line.require(
        type == ElementType.INT || type == ElementType.LONG, "an index is an int or a long");
    line.require(
        indices == parameters.size() && indices < MAX_INDICES, "up to three indices come first");
    parameters.add(new Parameter(Parameter.Kind.INDEX, type, line.text()));
    indices++;
  }

  private void readGrid(Line line) {
    line.require(parameters.isEmpty(), "the grid comes first");
    parameters.add(new Parameter(Parameter.Kind.GRID, ElementType.INT, line.text()));
    long items = 1;
    do {
      int size = line.natural();
      items *= size;
      line.require(
          items > 0 && items <= Integer.MAX_VALUE && groupSizes.size() < Group.DIMENSIONS,
          "the group is out of range");
      groupSizes.add(size);
    } while (line.hasNext());
  }

  private void readArray(Line line) {
    String word = line.word();
    int dimensions = 1;
    while (word.endsWith("[]")) {
      word = word.substring(0, word.length() - 2);
      dimensions++;
    }
    line.require(dimensions <= MAX_DIMENSIONS, "an array has up to three dimensions");
    parameters.add(
        new Parameter(
            Parameter.Kind.ARRAY,
            types.resolve(line, word),
            dimensions,
            line.text(),
            line.accept("read"),
            line.accept("write"),
            line.accept("tracked"),
            line.accept("own")));
  }

  private void readReduce(Line line) {
    if (line.accept("cells")) {
      int bytes = line.natural();
      List<Integer> cells = new ArrayList<>();
      do {
        cells.add(operands.parameter(line, line.word(), Parameter.Kind.ARRAY));
      } while (line.hasNext());
      reduce = new KernelSpec.Reduce(null, ElementType.LONG, bytes, List.copyOf(cells));
      return;
    } else if (line.accept("combine")) {
      reduce = new KernelSpec.Reduce(null, types.resolve(line, line.word()));
      return;
    }
    Reduction operation = line.choice(line.word(), Reduction.values());
    ElementType type = line.type();
    boolean applies =
        switch (operation) {
          case NONE -> false;
          case SUM, PRODUCT, MIN, MAX -> type != ElementType.BOOLEAN;
          case AND, OR, XOR -> !type.isFloating();
        };
    line.require(applies, "the reduction does not apply to its type");
    reduce = new KernelSpec.Reduce(operation, type);
  }

  private void readFinish(Line line) {
    line.require(
        reduce != null && (reduce.operation() != null || !reduce.cells().isEmpty()),
        "only a built-in reduction is finished");
    finish = line.word();
  }

  private void readAxes(Line line) {
    while (line.hasNext()) {
      int axis = operands.parameter(line, line.word(), Parameter.Kind.INDEX);
      line.require(!axes.contains(axis), "an axis is repeated");
      axes.add(axis);
    }
  }

  private void readVersion(Line line) {
    String entry = line.word();
    int unit = line.accept("program") ? line.natural() : program;
    int term = terms.term(line);
    int width = line.natural();
    Version.Walk walk = readWalk(line);
    line.require(
        width >= 1 && width <= (walk.isStrip() || walk.isTeam() ? MAX_STRIP : MAX_WIDTH),
        "the width is out of range");
    int height = walk.isTile() || walk == Version.Walk.BLOCKS ? line.natural() : 1;
    line.require(
        height >= 1 && height <= (indices > 1 ? MAX_WIDTH : 1), "the height is out of range");
    Limits limits = line.accept("sized") ? Limits.read(line, terms) : null;
    line.require(
        walk.isTile() || (limits != null) == (walk.isTeam() || walk == Version.Walk.BLOCKS),
        "only tiles, blocks and teams are sized, and the last two always");

    boolean canFault = line.accept("faults");
    line.require(canFault || line.accept("safe"), "a version is safe or faults");
    List<Version.Argument> arguments = new ArrayList<>();
    while (line.hasNext()) {
      arguments.add(argument(line));
    }
    Version version =
        new Version(
            entry, unit, term, width, height, walk, limits, canFault, List.copyOf(arguments));
    line.require(
        version.takes(Version.Source.FAULTS, -1) == canFault
            && version.takes(Version.Source.SLOT, -1) == canFault,
        "exactly the versions that can fault take faults and slot");
    versions.add(version);
  }

  private Version.Walk readWalk(Line line) {
    if (reduce != null) {
      return Version.Walk.LOOPS;
    }
    for (Version.Walk walk : Version.Walk.values()) {
      if (indices > 0 && line.accept(walk.name().toLowerCase(Locale.ROOT).replace('_', '-'))) {
        return walk;
      }
    }
    return Version.Walk.ONCE;
  }

  private Version.Argument argument(Line line) {
    String[] parts = line.word().split(":", -1);
    Version.Source source = line.choice(parts[0], Version.Source.values());
    if (source == Version.Source.FIRST_GROUP || source == Version.Source.GROUPS) {
      line.require(parts.length == 2, "an argument is malformed");
      return new Version.Argument(source, -1, operands.dimension(line, parts[1]));
    } else if (source.namesTerm()) {
      line.require(parts.length == 2, "an argument is malformed");
      return new Version.Argument(source, -1, terms.term(line, parts[1]));
    }
    Parameter.Kind kind = source.parameterKind;
    boolean hasPart = source == Version.Source.FIELD || source == Version.Source.INNER;
    line.require(parts.length == (kind == null ? 1 : hasPart ? 3 : 2), "an argument is malformed");
    int parameter = kind == null ? -1 : operands.parameter(line, parts[1], kind);
    line.require(
        source != Version.Source.SCALAR
            || !(parameters.get(parameter).type() instanceof RecordType),
        "a record is passed by its fields");
    return new Version.Argument(
        source, parameter, hasPart ? operands.part(line, parts[2], parameter) : 0);
  }
}
