package dev.kilncl.processor.ir;

/** A field, by the binary name of the class that declares it. */
public record FieldName(String owner, String name, String descriptor) {}
