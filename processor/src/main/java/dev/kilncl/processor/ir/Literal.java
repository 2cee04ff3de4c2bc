package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Position;
import java.util.List;
import java.util.Locale;

/** The type of one object that is known while compiling, and so needs no bits on a device. */
public record Literal(Sort sort, String value) implements Type {
  public static final Literal NULL = new Literal(Sort.NULL, "");

  /** What the value is. */
  public enum Sort {
    NULL,
    /** A string. */
    TEXT,
    /** A class, by its name. */
    CLASS,
    /** A stream of {@code System}, by its field's name. */
    STREAM
  }

  public static Literal text(String value) {
    return new Literal(Sort.TEXT, value);
  }

  public Expr at(Position position) {
    return new Expr.OnObjects(ObjectOp.Plain.LITERAL, this, List.of(), position);
  }

  @Override
  public String kind() {
    return sort == Sort.NULL ? "null" : sort.name().toLowerCase(Locale.ROOT) + " " + value;
  }
}
