package dev.kilncl.processor.ir;

import java.util.List;

/** A type that specialisation has yet to find. None is left afterwards. */
public enum OpenType implements Type {
  /** Any reference as it is read. To specialisation it is the type that has no value. */
  UNKNOWN,

  /** What a variable would need to hold a primitive and something else. */
  CONFLICT;

  @Override
  public List<Type> alternatives() {
    return List.of();
  }
}
