package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.ir.Function;
import java.util.List;
import java.util.Set;

/**
 * A method, a lambda or the value of a static field, as it has been read.
 *
 * @param function without a body if there are problems
 * @param problems they count once a kernel reaches it
 * @param references the other members that it needs
 * @param unlocated its positions that are in no source file of this compilation
 */
public record Member(
    Function function,
    Home home,
    List<Problem> problems,
    List<Reference> references,
    Set<Dependency> dependencies,
    List<Position> unlocated) {
  /** Where the code comes from. */
  public enum Home {
    PROJECT,
    LIBRARY,
    JDK
  }

  /** A call, the making of a lambda, or the reading of a static field. */
  public record Reference(String id, Position position) {}
}
