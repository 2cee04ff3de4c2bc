package dev.kilncl.processor.host;

import dev.kilncl.processor.ir.Reducer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a parallel part does for one index. The operands of its instruction are its extents and then
 * the two ends of its range.
 */
public final class Loop {
  /**
   * A fold of one of the steps' values.
   *
   * @param store a step that stands for the store into its cell, and has that and the value
   */
  public record Fold(Reducer reducer, boolean isCompensated, Instruction store) {
    public Instruction cell() {
      return store.operand(0);
    }

    public Instruction value() {
      return store.operand(1);
    }
  }

  public final List<Instruction> indices = new ArrayList<>();
  public final List<Instruction> steps = new ArrayList<>();

  /** The steps after which an index ends if they give 0. */
  public final Set<Instruction> guards = new HashSet<>();

  public final List<Fold> folds = new ArrayList<>();

  /** What the user calls its indices and inputs, where that is known. */
  public final Map<Instruction, String> names = new HashMap<>();

  /** The arrays among its inputs that may be null. */
  public final Set<Instruction> optional = new HashSet<>();

  /** The values that the steps take from the host, each once. */
  public List<Instruction> inputs() {
    Set<Instruction> inputs = new LinkedHashSet<>();
    steps.forEach(step -> inputs.addAll(step.operands));
    steps.forEach(inputs::remove);
    indices.forEach(inputs::remove);
    return List.copyOf(inputs);
  }
}
