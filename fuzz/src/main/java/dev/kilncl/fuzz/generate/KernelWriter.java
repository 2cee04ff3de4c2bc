package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Parameter.Role;
import dev.kilncl.fuzz.generate.Variable.Binding;
import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Writes one kernel: its signature, its layout of the outputs, and its body. */
final class KernelWriter {
  private enum Style {
    /** A few accesses. One that cannot be proved safe would hide a wrong proof of another. */
    PROBE,
    /** No loops and every array at the kernel's index, so that work-items take several indices. */
    STREAM,
    GENERAL
  }

  /** By number of indices. */
  private static final List<List<Integer>> LARGE_EXTENTS =
      List.of(List.of(1000, 2048, 4099), List.of(31, 48, 64), List.of(13, 16, 16));

  private final long seed;
  private final Draft draft;
  private final Dice dice;
  private final Scope s;
  private final Style style;
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<String> declarations = new ArrayList<>();
  private final List<Variable> indices = new ArrayList<>();
  private final List<Variable> outputs = new ArrayList<>();
  private final StringBuilder body = new StringBuilder();

  KernelWriter(long seed) {
    this.seed = seed;
    draft = new Draft(seed);
    dice = draft.dice;
    s = new Scope(draft);
    style = dice.percent(10) ? Style.STREAM : dice.percent(50) ? Style.PROBE : Style.GENERAL;
  }

  RandomKernel write() {
    if (dice.percent(style == Style.GENERAL ? 45 : 15)) {
      DataTypes.declareSome(s);
    }
    String annotation = "";
    if (dice.percent(20)) {
      Reductions.Fold fold = Reductions.declare(s, RandomKernel.fold(seed));
      s.result = fold.type();
      annotation = fold.annotation();
    }
    addIndices();
    addScalars();
    if (style == Style.STREAM) {
      stream();
    } else {
      addInputs();
      addOutputs(chooseRegion());
      compute();
    }
    Type result = s.result;
    String header =
        String.format(
            "@Kernel%s\nstatic %s %s(%s)",
            annotation,
            result == null ? "void" : result.source(),
            RandomKernel.method(seed),
            String.join(", ", declarations));
    String members = Text.layOut(draft.members() + Text.block(header, body.toString()));
    List<Integer> extents = draft.large ? LARGE_EXTENTS.get(indices.size() - 1) : List.of();
    return new RandomKernel(seed, members, List.copyOf(parameters), extents, null);
  }

  private Variable declare(Variable variable, Role role, int axis) {
    parameters.add(new Parameter(variable.name(), role, axis));
    declarations.add((role == Role.INDEX ? "@Index " : "") + variable.declaration());
    return variable;
  }

  private void addIndices() {
    int count = style == Style.STREAM ? 1 : dice.pick(1, 1, 1, 1, 2, 2, 3);
    for (int axis = 0; axis < count; axis++) {
      Primitive type = dice.percent(15) ? Primitive.LONG : Primitive.INT;
      boolean mutable = style != Style.STREAM && dice.percent(10);
      Use use = mutable || draft.large ? Use.INDEX : Use.BOUNDED;
      indices.add(
          s.add(declare(Variable.fresh(s, type, use, mutable ? 100 : 0), Role.INDEX, axis)));
    }
  }

  private void addScalars() {
    for (int count = dice.between(1, 2); count > 0; count--) {
      Primitive type = dice.percent(80) ? Primitive.INT : Primitive.integral(dice);
      if (type != Primitive.CHAR && dice.percent(50)) {
        s.add(declare(Variable.fresh(s, type, Use.BOUNDED, 0), Role.BOUNDED, 0));
      } else {
        s.add(declare(Variable.fresh(s, type, Use.INDEX, 20), Role.SCALAR, 0));
      }
    }
    for (int count = dice.between(0, style == Style.PROBE ? 1 : 3); count > 0; count--) {
      s.add(declare(Variable.fresh(s, DataTypes.any(s), Use.VALUE, 30), Role.SCALAR, 0));
    }
  }

  private void addInputs() {
    Type element = DataTypes.any(s);
    int count = style == Style.PROBE ? dice.pick(1, 1, 2) : dice.pick(0, 1, 1, 2, 2, 3);
    for (; count > 0; count--) {
      element = dice.percent(50) ? element : DataTypes.any(s);
      Type type = arrayOf(element, mayNest() ? dice.pick(2, 2, 3) : 1);
      s.add(declare(Variable.fresh(s, type, Use.INPUT, 15), Role.INPUT, 0));
    }
  }

  private boolean mayNest() {
    return !draft.large && dice.percent(8);
  }

  private static Type arrayOf(Type element, int rank) {
    return rank == 0 ? element : new Type.ArrayOf(arrayOf(element, rank - 1));
  }

  /** Numbers the work-items, each differently, in one of the ways that real kernels do. */
  private Region chooseRegion() {
    List<Variable> order = dice.shuffled(indices);
    String cell = order.get(0).asInt();
    for (Variable index : order.subList(1, order.size())) {
      cell = Text.binary(Text.binary(cell, "*", pitch(index)), "+", index.asInt());
    }
    int slots = dice.pick(1, 1, 1, 1, 1, 2, 3, 4);
    String stride = "1";
    if (slots > 1 && indices.size() == 1 && dice.percent(40)) {
      stride = pitch(indices.get(0));
    } else if (slots > 1) {
      cell = slots == 4 ? Text.binary(cell, "<<", "2") : Text.binary(cell, "*", Text.number(slots));
    } else if (dice.percent(8)) {
      cell = Text.binary(cell, "^", "1");
    }
    if (dice.percent(20)) {
      String shift =
          s.add(declare(Variable.fresh(s, Primitive.INT, Use.INDEX, 0), Role.SCALAR, 0)).name();
      cell = Text.binary(shift, dice.pick("+", "+", "+", "-"), cell);
    }
    if (indices.stream().anyMatch(Variable::isMutable) || dice.percent(25)) {
      Variable own = s.add(Variable.fresh(s, Primitive.INT, Use.INDEX, 0));
      body.append(Text.assign(own.declaration(), cell));
      cell = own.name();
    }
    return new Region(cell, stride, slots);
  }

  private String pitch(Variable index) {
    Variable pitch = Variable.fresh(s, Primitive.INT, Use.INDEX, 0);
    return s.add(declare(pitch, Role.PITCH, indices.indexOf(index))).name();
  }

  private void addOutputs(Region region) {
    s.region = region;
    Type element = dice.percent(50) ? Primitive.LONG : DataTypes.any(s);
    for (int count = s.result == null ? dice.pick(1, 1, 2) : dice.pick(0, 0, 1);
        count > 0;
        count--) {
      int rank = mayNest() ? dice.pick(2, 2, 3) : 1;
      Variable array =
          declare(Variable.fresh(s, arrayOf(element, rank), Use.SHARED, 0), Role.OUTPUT, 0);
      outputs.add(s.add(rank == 1 ? array : ownPart(array, rank, region)));
      element = dice.percent(60) ? element : DataTypes.any(s);
    }
  }

  /** Returns the row or the element of a nested array that is this work-item's alone. */
  private Variable ownPart(Variable array, int rank, Region region) {
    List<String> path = List.of(region.base());
    if (indices.size() <= rank && indices.stream().noneMatch(Variable::isMutable)) {
      path = dice.shuffled(indices).stream().map(Variable::asInt).toList();
    }
    String name = path.stream().reduce(array.name(), Text::element);
    Type type = arrayOf(array.type().leaf(), rank - path.size());
    return path.size() == rank
        ? new Variable(name, type, Binding.MUTABLE, Use.VALUE)
        : Variable.fixed(name, type, Use.PRIVATE);
  }

  private void compute() {
    int given = s.variables.size();
    body.append(Statements.declareSum(s));
    if (style == Style.PROBE) {
      draft.allow(4);
      body.append(Statements.probe(s, 2));
      body.append(dice.percent(20) ? Statements.probe(s, 1) : "");
    } else {
      draft.allow(dice.between(10, 36));
      body.append(Statements.sequence(s, dice.between(2, 5), 2));
    }
    draft.allow(style == Style.PROBE ? 0 : 8);
    List<Variable> seen =
        s.find(
            v ->
                !v.isArray()
                    && !outputs.contains(v)
                    && (v.isMutable() || s.variables.indexOf(v) >= given));
    boolean digested = false;
    for (Variable output : dice.shuffled(outputs)) {
      Type type = output.type().leaf();
      String value = digested ? Expressions.of(s, type, 3) : Digests.of(s, type, seen);
      body.append(store(output, value));
      digested = true;
    }
    Type result = s.result;
    if (result != null) {
      body.append("return ").append(Text.statement(Digests.of(s, result, seen)));
    }
  }

  /** Whether a store is certain decides whether the launch may skip the array's upload. */
  private String store(Variable output, String value) {
    Type type = output.type().leaf();
    String place = Assignments.place(s, output);
    String plain = Text.assign(place, value);
    Supplier<String> other =
        () -> Text.assign(Assignments.place(s, output), Expressions.leaf(s, type));
    return dice.either(12, () -> plain)
        .or(1, () -> Text.when(Guards.condition(s, 0), plain))
        .or(1, () -> Text.when(Guards.condition(s, 0), plain, other.get()))
        .or(1, () -> Switches.statement(s, inner -> dice.percent(50) ? other.get() : "") + plain)
        .orIf(
            type instanceof Primitive,
            style == Style.PROBE ? 2 : 10,
            () ->
                Text.statement(Text.binary(place, type == Primitive.BOOLEAN ? "^=" : "+=", value)))
        .roll();
  }

  /** Each array's element at the kernel's index stands in for a variable. */
  private void stream() {
    String index = indices.get(0).asInt();
    Type element = Primitive.any(dice);
    int count = dice.between(2, 3);
    for (int i = 0; i < count; i++) {
      element = dice.percent(65) ? element : DataTypes.any(s);
      Variable array =
          declare(Variable.fresh(s, arrayOf(element, 1), Use.SHARED, 0), Role.OUTPUT, 0);
      Binding binding = i == 0 || dice.percent(30) ? Binding.MUTABLE : Binding.FIXED;
      outputs.add(
          s.add(new Variable(Text.element(array.name(), index), element, binding, Use.VALUE)));
    }
    s.loopDepth = Scope.MAX_LOOP_DEPTH;
    draft.allow(dice.between(3, 12));
    if (dice.percent(25)) {
      body.append(Text.when(Guards.condition(s, 0), Statements.leave(s)));
    }
    for (Variable output : outputs) {
      if (output.isMutable() && (s.result == null || dice.percent(30))) {
        body.append(
            dice.percent(60)
                ? Text.assign(output.name(), Expressions.of(s, output.type(), 3))
                : Text.statement(Assignments.to(s, output, 3)));
      }
    }
    Type result = s.result;
    if (result != null) {
      body.append("return ").append(Text.statement(Digests.of(s, result, outputs)));
    }
  }
}
