package dev.kilncl.processor.c;

import java.util.List;

/**
 * What a driver builds at once.
 *
 * @param support the source of the support functions that it calls
 */
public record CProgram(
    boolean usesDoubles,
    boolean fastMath,
    List<String> support,
    List<CStmt.Define> tables,
    List<CFunction> functions) {}
