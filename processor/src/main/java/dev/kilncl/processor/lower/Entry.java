package dev.kilncl.processor.lower;

import dev.kilncl.processor.prove.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An OpenCL kernel that runs one version of a Java kernel.
 *
 * @param arguments what the runtime passes, in the descriptor's words
 * @param group null for an index kernel
 */
public record Entry(
    String name,
    Plan.Version version,
    boolean canFault,
    List<String> arguments,
    @Nullable GroupNeeds group) {}
