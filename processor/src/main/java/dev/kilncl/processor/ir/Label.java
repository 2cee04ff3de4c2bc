package dev.kilncl.processor.ir;

/** What a jump aims at. Its number is unique in its function. */
public record Label(int number, String name) {}
