package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.Effects;
import java.util.Map;

/**
 * What lowering a function needs to know about its program.
 *
 * @param callees the C names of the functions, by id, that it may call
 */
record Surroundings(Effects effects, Map<String, String> callees) {}
