package dev.kilncl.processor.ir;

import java.util.List;

/** An enum, by its binary name. Specialisation replaces its values by their ordinals. */
public record EnumType(String name, List<String> constants) implements Type {
  @Override
  public String kind() {
    return name;
  }
}
