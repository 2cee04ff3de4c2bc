package dev.kilncl.runtime.internal.descriptor;

/** A unit that the driver builds, and what it needs of a device. */
public record ProgramSpec(
    int number,
    boolean needsDoubles,
    boolean fastMath,
    boolean needsLongAtomics,
    boolean needsFence) {}
