package dev.kilncl.processor.host;

import java.util.ArrayList;
import java.util.List;

/** Instructions that run in turn, unless one throws. The last one jumps, returns or throws. */
public final class Block {
  public final List<Instruction> parameters = new ArrayList<>();
  public List<Instruction> instructions = new ArrayList<>();

  public Instruction last() {
    return instructions.get(instructions.size() - 1);
  }

  public List<Edge> exits() {
    return instructions.stream().flatMap(each -> each.exits().stream()).distinct().toList();
  }
}
