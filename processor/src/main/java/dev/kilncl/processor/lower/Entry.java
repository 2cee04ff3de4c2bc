package dev.kilncl.processor.lower;

import dev.kilncl.processor.analyse.Plan;
import java.util.List;

/**
 * An OpenCL kernel that runs one version of a Java kernel.
 *
 * @param arguments what the runtime passes, in the descriptor's words
 */
public record Entry(String name, Plan.Version version, boolean canFault, List<String> arguments) {}
