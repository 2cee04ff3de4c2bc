package dev.kilncl.processor.read;

/**
 * A member whose change would make some IR wrong, or one that was looked for and is not there.
 *
 * @param member a method's name and descriptor, or a field's name
 */
public record Dependency(String className, String member) {}
