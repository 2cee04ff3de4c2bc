package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Code;

/**
 * Something that is wrong in code that a kernel reaches.
 *
 * @param text a sentence without its full stop
 */
public record Problem(Code code, String text, Position position) {}
