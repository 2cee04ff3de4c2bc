package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.Effects;
import java.util.Map;

/**
 * What lowering a function needs to know about those that it may call.
 *
 * @param names their names in C, by id
 */
record Callees(Effects effects, Map<String, String> names, boolean startsCopies) {}
