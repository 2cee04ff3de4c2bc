package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.GroupScope.Entry;
import dev.kilncl.fuzz.generate.Parameter.Role;
import dev.kilncl.fuzz.generate.Phase.Access;
import dev.kilncl.fuzz.generate.Phase.Bank;
import dev.kilncl.fuzz.generate.Variable.Binding;
import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Writes one group kernel: its signature, its layout of the outputs, and its body. */
final class GroupKernelWriter {
  private final long seed;
  private final GroupDraft group;
  private final Dice dice;
  private final GroupScope g;

  /** Serves to declare types and to make variables. */
  private final Scope s;

  private final List<Parameter> parameters = new ArrayList<>();
  private final List<String> declarations = new ArrayList<>();
  private final List<Variable> outputs = new ArrayList<>();
  private final StringBuilder body = new StringBuilder();

  /** The variable that holds the first of a work-item's elements of the outputs. */
  private final String cell;

  /** How many elements of each output a work-item has. */
  private final int width;

  /** Whether the outputs are in the first bank, so that work-items read their neighbours'. */
  private final boolean sharesOutputs;

  GroupKernelWriter(long seed) {
    this.seed = seed;
    group = new GroupDraft(seed);
    dice = group.draft.dice;
    g =
        new GroupScope(
            group,
            new GroupScope.Jump("return", dice.percent(80) ? Phase.WRITE_BOTH : Phase.TALLY_FIRST),
            end -> store(end) + "return;\n");
    s = new Scope(group.draft);
    cell = group.draft.names.local();
    width = dice.percent(25) ? Vectors.LENGTH : 1;
    sharesOutputs = dice.percent(25);
  }

  RandomKernel write() {
    parameters.add(new Parameter(group.item, Role.GRID, 0));
    declarations.add("WorkItem " + group.item);
    if (dice.percent(50)) {
      DataTypes.declareSome(s);
    }
    g.addPlaces();
    addScalars();
    addInputs();
    addOutputs();
    compute();
    String header =
        String.format(
            "@Kernel(group = {%s})\nstatic void %s(%s)",
            Text.list(group.sizes.stream().map(Text::number).toList()),
            RandomKernel.method(seed),
            String.join(", ", declarations));
    String members = Text.layOut(group.draft.members() + Text.block(header, body.toString()));
    return new RandomKernel(
        seed,
        members,
        List.copyOf(parameters),
        List.of(),
        new RandomKernel.Group(group.sizes, group.wedge != null));
  }

  private Variable declare(Variable variable, Role role) {
    parameters.add(new Parameter(variable.name(), role, 0));
    declarations.add(variable.declaration());
    return variable;
  }

  /** A parameter that can be assigned is assigned either by all work-items alike, or by each. */
  private void add(Variable variable, Role role) {
    g.add(declare(variable, role), !variable.isMutable() || dice.percent(40));
  }

  private void addScalars() {
    add(Variable.fresh(s, Primitive.INT, Use.BOUNDED, 0), Role.BOUNDED);
    add(Variable.fresh(s, Primitive.INT, Use.INDEX, 50), Role.SCALAR);
    for (int count = dice.between(0, 2); count > 0; count--) {
      add(Variable.fresh(s, DataTypes.any(s), Use.VALUE, 50), Role.SCALAR);
    }
    if (group.wedge != null) {
      declare(group.wedge, Role.SCALAR);
    }
  }

  private void addInputs() {
    Type element = elementType();
    for (int count = dice.pick(0, 1, 1, 2); count > 0; count--) {
      element = dice.percent(50) ? element : elementType();
      Type array = new Type.ArrayOf(element);
      add(
          Variable.fresh(s, dice.percent(6) ? new Type.ArrayOf(array) : array, Use.INPUT, 30),
          Role.INPUT);
    }
    if (group.tally != null) {
      declare(group.tally, Role.TALLY);
    }
  }

  private Type elementType() {
    return dice.percent(50) ? dice.pick(List.of(Primitive.INT, Primitive.FLOAT)) : DataTypes.any(s);
  }

  private void addOutputs() {
    body.append(Text.assign("int " + cell, cellOf(group.ask("itemIndex"))));
    String neighbour =
        cellOf(
            Text.binary(
                Text.binary(group.ask("itemIndex"), "+", "1"), "%", group.ask("itemCount")));
    Predicate<Phase> owned = phase -> !sharesOutputs || phase.access(Bank.FIRST) == Access.OWN;
    Predicate<Phase> shown = phase -> sharesOutputs && phase.access(Bank.FIRST) == Access.READ;
    for (int count = width > 1 || dice.percent(30) ? 2 : 1; count > 0; count--) {
      Type type = outputs.isEmpty() ? Primitive.LONG : elementType();
      Variable array =
          declare(Variable.fresh(s, new Type.ArrayOf(type), Use.SHARED, 0), Role.OUTPUT);
      outputs.add(array);
      Variable mine =
          new Variable(Text.element(array.name(), cell), type, Binding.MUTABLE, Use.VALUE);
      g.entries.add(new Entry(mine, owned, false));
      g.entries.add(
          new Entry(
              Variable.fixed(Text.element(array.name(), neighbour), type, Use.VALUE),
              shown,
              false));
    }
  }

  private String cellOf(String item) {
    String number = group.ask("groupId", "2");
    for (String d : List.of("1", "0")) {
      number =
          Text.binary(
              Text.binary(number, "*", group.ask("groupCount", d)), "+", group.ask("groupId", d));
    }
    String place = Text.binary(Text.binary(number, "*", group.ask("itemCount")), "+", item);
    return width == 1 ? place : Text.binary(place, "*", Text.number(width));
  }

  private void compute() {
    body.append(g.own(Statements::declareSum));
    int known = g.entries.size();
    for (int count = dice.pick(0, 1, 1, 1, 2, 2, 3); count > 0; count--) {
      body.append(LocalArrays.declare(g));
    }
    body.append(GroupStatements.sequence(g, dice.between(2, 5), 3));
    body.append(g.locals.isEmpty() ? "" : LocalArrays.nextPhase(g));
    body.append(GroupStatements.absorb(g, known));
    body.append(store(g));
    String tail = GroupStatements.tail(g, List.of("return"));
    body.append(tail.isEmpty() ? "" : tail + store(g));
  }

  /** Mixes what a work-item has seen into its elements of the outputs. */
  private String store(GroupScope end) {
    StringBuilder text = new StringBuilder(sharesOutputs ? end.enter(Phase.WRITE_FIRST) : "");
    Scope own = end.view(false);
    for (Variable output : outputs) {
      List<Variable> seen =
          own.find(
              v ->
                  output.element() == Primitive.LONG
                      ? v.isMutable() && !v.isArray()
                      : v.use() == Use.SUM);
      text.append(
          width > 1 && Vectors.fits(output)
              ? Vectors.store(own, output, cell)
              : Text.assign(
                  Text.element(output.name(), cell), Digests.of(own, output.element(), seen)));
    }
    return text.toString();
  }
}
