package dev.kilncl.processor.ir;

/** A type that specialisation has yet to find. None is left afterwards. */
public enum OpenType implements Type {
  /** A type variable or an interface. */
  UNKNOWN,
  /** What a variable would need to hold two different records or lambdas. */
  CONFLICT
}
