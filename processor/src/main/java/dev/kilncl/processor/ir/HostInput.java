package dev.kilncl.processor.ir;

import java.util.List;

/**
 * What a kernel takes from the running JVM, as {@code docs/formats.md} describes.
 *
 * @param parameters what the runtime passes after the arguments of the kernel's method
 * @param columns what it copies of each object that those lead to
 * @param assumed the final fields whose values the code relies on, and which must be set
 */
public record HostInput(List<Parameter> parameters, List<Column> columns, List<FieldName> assumed) {
  /** A hidden parameter. Its subject is a class and a field, one class, or two parameters. */
  public record Parameter(String source, List<String> subject, String name, Type type) {}

  /**
   * Some words of the objects of a class: a field, or the answer to a question about their class.
   */
  public record Column(String source, String className, String member, int word, int words) {}
}
