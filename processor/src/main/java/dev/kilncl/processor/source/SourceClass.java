package dev.kilncl.processor.source;

import java.util.Map;

/**
 * A class that this compilation has the source of.
 *
 * @param file the source file's name, without its folder
 * @param members a method by its name and descriptor, and a field by its name
 */
public record SourceClass(String file, Map<String, SourceMember> members) {}
