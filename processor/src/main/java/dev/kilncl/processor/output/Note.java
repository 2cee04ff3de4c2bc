package dev.kilncl.processor.output;

import dev.kilncl.processor.diagnostics.Position;

/** A remark on a place in the source, which the user has asked for. */
public record Note(String text, Position position) {}
