package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Dice;
import dev.kilncl.fuzz.generate.Parameter;
import dev.kilncl.fuzz.generate.Parameter.Role;
import dev.kilncl.runtime.Grid;
import java.util.ArrayList;
import java.util.List;

/**
 * A recipe for the arguments of a launch, which makes equal ones each time.
 *
 * @param knobs for each parameter, its extent, its numbers of groups, its integer value, its excess
 *     over an extent or its lengths; nothing for other scalars
 * @param sources for each parameter, the one whose argument it gets: itself, or an earlier array
 * @param calm whether integers in arrays and records are small
 */
record Inputs(List<List<Long>> knobs, List<Integer> sources, long seed, boolean calm) {
  Inputs with(int parameter, int level, long value) {
    List<Long> changed = new ArrayList<>(knobs.get(parameter));
    changed.set(level, value);
    List<List<Long>> all = new ArrayList<>(knobs);
    all.set(parameter, changed);
    return new Inputs(all, sources, seed, calm);
  }

  long knob(int parameter, int level) {
    return knobs.get(parameter).get(level);
  }

  /** Returns new arguments for the launcher. */
  Object[] arguments(Subject subject) {
    Object[] arguments = new Object[knobs.size()];
    for (int p = 0; p < arguments.length; p++) {
      Class<?> type = subject.type(p);
      Parameter parameter = subject.parameter(p);
      if (sources.get(p) != p) {
        arguments[p] = arguments[sources.get(p)];
      } else if (parameter.role() == Role.GRID) {
        arguments[p] = Grid.groups((int) knob(p, 0), (int) knob(p, 1), (int) knob(p, 2));
      } else if (type.isArray()) {
        arguments[p] = subject.arrays.get(type, knobs.get(p), seed + p, calm);
      } else if (knobs.get(p).isEmpty()) {
        arguments[p] = Values.random(type, new Dice(seed + p), calm);
      } else {
        long least = parameter.role() == Role.PITCH ? knob(parameter.axis(), 0) : 0;
        arguments[p] = Values.integer(type, least + knob(p, 0));
      }
    }
    return arguments;
  }

  String describe(Subject subject) {
    Object[] arguments = arguments(subject);
    StringBuilder text = new StringBuilder();
    for (int p = 0; p < arguments.length; p++) {
      int source = sources.get(p);
      text.append("  ")
          .append(subject.parameter(p).name())
          .append(subject.parameter(p).role() == Role.INDEX ? " < " : " = ")
          .append(source == p ? Values.show(arguments[p]) : subject.parameter(source).name())
          .append('\n');
    }
    return text.toString();
  }
}
