package dev.kilncl.processor.ir;

import java.util.List;
import java.util.Map;

/**
 * What a kernel takes from the running JVM, as {@code docs/formats.md} describes.
 *
 * @param parameters what the runtime passes after the arguments of the kernel's method
 * @param columns what it copies of each object that those lead to
 * @param assumed the final fields whose values the code relies on, and which must be set
 * @param values by parameter, the descriptors of the types that hold arrays
 */
public record HostInput(
    List<Parameter> parameters,
    List<Column> columns,
    List<FieldName> assumed,
    Map<Integer, String> values) {
  /**
   * A hidden parameter. Its subject is a class and a field, one class, two parameters, or a
   * parameter and a path.
   */
  public record Parameter(String source, List<String> subject, String name, Type type) {
    /** Whether it comes from a declared parameter, and not from a static field. */
    public boolean isPart() {
      return source.equals("part") || source.equals("flat") || source.equals("starts");
    }
  }

  /**
   * Some words of the objects of a class: a field, or the answer to a question about their class.
   */
  public record Column(String source, String className, String member, int word, int words) {}
}
