package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.ir.Function;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A method or a lambda, as it has been read.
 *
 * @param function without a body if there is a problem
 * @param problem what keeps all of it from a device
 * @param unlocated its positions that are in no source file of this compilation
 */
public record Member(
    Function function,
    Home home,
    @Nullable Problem problem,
    Set<Dependency> dependencies,
    List<Position> unlocated) {

  /** Where the code comes from. */
  public enum Home {
    PROJECT,
    LIBRARY,
    JDK
  }
}
