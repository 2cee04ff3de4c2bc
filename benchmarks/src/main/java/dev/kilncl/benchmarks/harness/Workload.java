package dev.kilncl.benchmarks.harness;

import java.util.function.Function;

/**
 * One row of a table.
 *
 * @param name on the command line and in the table
 * @param prepare makes data of a size that suits the device, uploads it and tunes the rivals
 */
public record Workload(String name, Function<Bench, Contest> prepare) {}
