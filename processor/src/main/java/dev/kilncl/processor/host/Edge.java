package dev.kilncl.processor.host;

import java.util.ArrayList;
import java.util.List;

/** A jump, with a value for each parameter of its target. */
public final class Edge {
  public final Block target;
  public final List<Instruction> arguments;

  public Edge(Block target, List<Instruction> arguments) {
    this.target = target;
    this.arguments = new ArrayList<>(arguments);
  }
}
