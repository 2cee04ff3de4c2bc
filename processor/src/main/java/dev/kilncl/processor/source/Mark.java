package dev.kilncl.processor.source;

import dev.kilncl.processor.ir.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * An expression for which javac emits an instruction that can be recognised.
 *
 * @param name of the variable, field or method, if there is one
 * @param type of the variable, if it is primitive
 */
public record Mark(
    Kind kind,
    String name,
    @Nullable Primitive type,
    Spot spot,
    Statement statement,
    @Nullable SourceMember lambda) {
  /** What the instruction does. */
  public enum Kind {
    LOAD,
    STORE,
    LOAD_ELEMENT,
    STORE_ELEMENT,
    FIELD,
    CALL,
    DIVIDE,
    NEW,
    NEW_ARRAY,
    LAMBDA,
    INSTANCE_OF,
    LOCK,
    THROW,
    RETURN
  }

  /** The innermost statement around a mark. */
  public record Statement(Spot start, int lastLine) {
    public boolean spans(int line) {
      return start.line() <= line && line <= lastLine;
    }
  }
}
