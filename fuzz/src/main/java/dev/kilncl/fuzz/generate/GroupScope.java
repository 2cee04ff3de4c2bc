package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Phase.Access;
import dev.kilncl.fuzz.generate.Phase.Bank;
import dev.kilncl.fuzz.generate.Variable.Binding;
import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A place that all work-items of a group reach together. It lends two kinds of {@link Scope} to the
 * writers of index kernels: {@link #own} for code that differs between work-items, and {@link
 * #uniform} for code that gives the same values in all.
 */
final class GroupScope {
  static final int MAX_LOOP_DEPTH = 2;

  /** A variable, the phases in which it may be used, and whether it is the same in all. */
  record Entry(Variable variable, Predicate<Phase> phases, boolean isUniform) {}

  /** A local array. */
  record Local(Variable array, Bank bank) {}

  /** A jump, and the phase at its target. */
  record Jump(String statement, Phase phase) {}

  final GroupDraft group;
  final Dice dice;
  final List<Entry> entries = new ArrayList<>();
  final List<Local> locals = new ArrayList<>();
  final List<Jump> jumps = new ArrayList<>();

  /** Writes the statements that end the method. */
  final Function<GroupScope, String> giveBack;

  /** A bare {@code return}, which keeps nothing that the method has computed. */
  final Jump quit;

  Phase phase;
  int loopDepth;
  int callDepth;

  /** For each loop around this place, how many entries precede it. */
  private final List<Integer> loopStarts = new ArrayList<>();

  /** Makes the scope at the start of a method, in the phase in which it returns. */
  GroupScope(GroupDraft group, Jump quit, Function<GroupScope, String> giveBack) {
    this.group = group;
    this.dice = group.draft.dice;
    this.quit = quit;
    this.phase = quit.phase();
    this.giveBack = giveBack;
  }

  GroupScope block() {
    GroupScope inner = new GroupScope(group, quit, giveBack);
    inner.phase = phase;
    inner.entries.addAll(entries);
    inner.locals.addAll(locals);
    inner.jumps.addAll(jumps);
    inner.loopStarts.addAll(loopStarts);
    inner.loopDepth = loopDepth;
    inner.callDepth = callDepth;
    return inner;
  }

  GroupScope loopBody() {
    GroupScope inner = block();
    inner.loopDepth++;
    inner.loopStarts.add(entries.size());
    inner.allow("break");
    inner.allow("continue");
    return inner;
  }

  /** Makes a jump legal, whose target is in the current phase. */
  void allow(String statement) {
    jumps.removeIf(jump -> jump.statement().equals(statement));
    jumps.add(new Jump(statement, phase));
  }

  Variable add(Variable variable, boolean isUniform) {
    entries.add(new Entry(variable, any -> true, isUniform));
    return variable;
  }

  /** Lets code name some of the work-item's ids. */
  void addPlaces() {
    String last = Text.number(dice.between(0, group.sizes.size() - 1));
    addPlace(group.ask(dice.pick("groupCount", "groupId"), last), Use.BOUNDED, true);
    addPlace(group.ask("groupId", "0"), Use.BOUNDED, true);
    if (dice.percent(30)) {
      addPlace(group.ask(dice.pick("localSize", "globalSize"), last), Use.INDEX, true);
    }
    if (dice.percent(30)) {
      addPlace(
          group.ask("subGroup()." + dice.pick("id", "itemIndex", "itemCount")), Use.INDEX, false);
    }
    addPlace(group.ask(dice.pick("localId", "globalId"), last), Use.INDEX, false);
    addPlace(group.ask("itemIndex"), Use.INDEX, false);
  }

  private void addPlace(String call, Use use, boolean isUniform) {
    add(Variable.fixed(call, Primitive.INT, use), isUniform);
  }

  /** Changes the phase, and returns the barrier that this takes, if any. */
  String enter(Phase next) {
    Phase before = phase;
    phase = next;
    return next == before ? "" : barrier();
  }

  String barrier() {
    return Text.statement(group.ask("barrier"));
  }

  /** Returns the local arrays to which work-items have this access now. */
  List<Variable> locals(Access access) {
    return locals.stream().filter(l -> phase.access(l.bank()) == access).map(Local::array).toList();
  }

  /** Writes code of each work-item's own, which no jump leaves. Its variables stay in scope. */
  String own(Function<Scope, String> writer) {
    return write(false, writer);
  }

  /** Writes code that does the same in all work-items. Its variables stay in scope. */
  String uniform(Function<Scope, String> writer) {
    return write(true, writer);
  }

  private String write(boolean isUniform, Function<Scope, String> writer) {
    Scope s = view(isUniform);
    int known = s.variables.size();
    group.draft.allow(dice.between(1, isUniform ? 3 : 6));
    String text = writer.apply(s);
    Phase now = phase;
    for (Variable variable : s.variables.subList(known, s.variables.size())) {
      boolean mayReachShared =
          variable.use() == Use.SHARED
              || variable.use() == Use.READABLE
              || variable.type() instanceof Type.FunctionType;
      entries.add(new Entry(variable, p -> p == now || !mayReachShared, isUniform));
    }
    return text;
  }

  /** Returns a scope whose new variables are forgotten. */
  Scope view(boolean isUniform) {
    Scope s = new Scope(group.draft);
    s.loopDepth = loopDepth;
    s.callDepth = callDepth;
    s.mayReturn = false;
    s.region = group.region;
    locals(Access.READ).forEach(a -> s.add(Variable.fixed(a.name(), a.type(), Use.READABLE)));
    if (!isUniform) {
      locals(Access.OWN).forEach(s::add);
    }
    for (int i = 0; i <= entries.size(); i++) {
      if (loopStarts.contains(i)) {
        s.loopStarts.add(s.variables.size());
      }
      if (i < entries.size() && entries.get(i).phases().test(phase)) {
        show(entries.get(i), isUniform, s);
      }
    }
    return s;
  }

  /** A work-item's own code may read what is uniform, but neither change it nor call what might. */
  private static void show(Entry entry, boolean isUniform, Scope s) {
    Variable v = entry.variable();
    if (entry.isUniform() == isUniform) {
      s.add(v);
    } else if (entry.isUniform() && !(v.type() instanceof Type.FunctionType)) {
      Binding binding = v.isMutable() ? Binding.COUNTER : v.binding();
      s.add(
          new Variable(v.name(), v.type(), binding, v.isWritableArray() ? Use.READABLE : v.use()));
    }
  }
}
