package dev.kilncl.processor.source;

import java.util.List;

/**
 * A method, a lambda, the static initialisers of a class, or a field.
 *
 * @param marks in the order in which javac emits their instructions
 */
public record SourceMember(Spot declaration, List<String> parameters, List<Mark> marks) {}
