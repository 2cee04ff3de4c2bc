package dev.kilncl.processor.ir;

import org.jspecify.annotations.Nullable;

/**
 * What a kernel's declaration says.
 *
 * @param function the id of its function
 * @param signature what launcher and descriptor know it by
 * @param indexCount how many of the leading parameters are indices
 * @param combiner the id of the function that folds its results, if it names one
 */
public record KernelSpec(
    String function,
    String name,
    String signature,
    int indexCount,
    @Nullable Reducer reducer,
    @Nullable String combiner,
    boolean fastMath,
    boolean checked,
    boolean warnsOfRaces) {}
