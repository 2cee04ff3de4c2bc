package dev.kilncl.processor.diagnostics;

/** A place in Java source, as a stack frame names it. Code that Kiln makes up has no file. */
public record Position(String className, String method, String file, int line) {}
