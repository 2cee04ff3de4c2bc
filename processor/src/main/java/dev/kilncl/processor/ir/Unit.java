package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Problem;
import java.util.List;
import java.util.Map;

/**
 * The device code of one top-level class.
 *
 * @param functions by id
 * @param problems by the id of the function that holds them. They count once a kernel reaches it
 */
public record Unit(Map<String, Function> functions, Map<String, List<Problem>> problems) {}
