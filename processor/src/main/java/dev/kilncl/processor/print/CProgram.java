package dev.kilncl.processor.print;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a driver builds at once.
 *
 * @param support the source of the support functions that it calls
 * @param inTurns the same group kernel without barriers, or null
 */
public record CProgram(
    boolean usesDoubles,
    boolean fastMath,
    boolean usesLongAtomics,
    boolean usesFence,
    List<String> support,
    List<CStmt.Define> tables,
    List<CFunction> functions,
    @Nullable CProgram inTurns) {}
