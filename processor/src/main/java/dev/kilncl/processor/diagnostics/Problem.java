package dev.kilncl.processor.diagnostics;

/**
 * Something that is wrong in code that a kernel reaches.
 *
 * @param text a sentence without its full stop
 */
public record Problem(Code code, String text, Position position) {}
