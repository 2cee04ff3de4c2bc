package dev.kilncl.processor.ir;

/** A parameter, local variable or temporary. Its number is unique in its function. */
public record Variable(int number, String name, Type type) {}
