package dev.kilncl.processor.host;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.read.StandIns;
import org.jspecify.annotations.Nullable;

/**
 * Where an instruction comes from.
 *
 * @param method the id of the method, whose class's access it has
 * @param caller that of the call which it has been inlined for
 */
public record Place(String method, Position position, boolean hasSource, @Nullable Place caller) {
  /** The binary name of that class. */
  String owner() {
    return method.substring(0, method.indexOf('#'));
  }

  /** The nearest position on the way to it that javac can show. */
  public Position shown() {
    return hasSource || caller == null ? position : caller.shown();
  }

  /** Its line in some source file, or that of a call on the way to it. */
  int lineIn(String file) {
    return caller == null || position.file().equals(file) ? position.line() : caller.lineIn(file);
  }

  /** Says it as a stack trace does. */
  public String describe() {
    return shown().file() + ":" + shown().line();
  }

  public Refusal refusal(Code code, String text) {
    return new Refusal(code, text + inLibrary(), shown());
  }

  public Refusal refusal(Code code, String text, String cure) {
    return new Refusal(code, text + inLibrary(), cure, shown());
  }

  private String inLibrary() {
    return hasSource || StandIns.isOne(position.className())
        ? ""
        : ", in " + position.className() + "." + position.method();
  }
}
