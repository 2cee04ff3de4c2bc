package dev.kilncl.processor.prove;

import dev.kilncl.processor.term.Term;

/**
 * The indices, both included, between which a launch uses an array parameter. For a nested array
 * they are those of its rows. They may lie outside the array, and may cross if it is not used.
 */
public record Reach(Term first, Term last) {}
