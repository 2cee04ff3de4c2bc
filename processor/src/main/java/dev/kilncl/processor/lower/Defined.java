package dev.kilncl.processor.lower;

/**
 * A function in a program.
 *
 * @param keptType the struct in which a work-item that takes turns keeps its variables, if it does
 */
record Defined(String name, String keptType, long keptBytes) {}
