package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.internal.element.Structure;
import java.util.List;
import java.util.Map;

/**
 * What a kernel takes from the JVM's static fields and from within its arguments, as {@code
 * docs/formats.md} describes.
 *
 * @param hidden what goes into the kernel's last parameters
 * @param columns what is copied of each object that those lead to
 * @param assumed the final fields whose values are part of the code
 * @param values by parameter, the types of those that hold arrays
 */
public record HostInput(
    List<Hidden> hidden,
    List<Column> columns,
    List<Member> assumed,
    Map<Integer, Structure> values) {
  /** Where a hidden parameter comes from, and how many words say more. */
  public enum Source {
    VALUE(2),
    ARRAY(2),
    PRESENT(2),
    OBJECT(2),
    CONSTANTS(1),
    OBJECTS(0),
    SAME(2),
    PART(2),
    FLAT(2),
    STARTS(3);

    final int words;

    Source(int words) {
      this.words = words;
    }

    public boolean isPart() {
      return this == PART || this == FLAT || this == STARTS;
    }
  }

  /** What a column holds. */
  public enum Content {
    FIELD,
    INSTANCE,
    EXACTLY
  }

  /**
   * The subject is a class and a field, a class, two parameters, a parameter with a column's path
   * and perhaps an axis, or nothing.
   *
   * @param whole the parameter that it is a part of, or -1 if it is none's
   * @param axis that of a table of starts, else 0
   */
  public record Hidden(Source source, List<String> subject, int whole, int axis) {
    public String path() {
      return subject.get(1);
    }
  }

  /** The member is a field of the class, or the other class that is asked about. */
  public record Column(Content content, Member member, int word) {}

  /** A binary name, and a name within that class. */
  public record Member(String className, String name) {}

  public boolean isEmpty() {
    return hidden.isEmpty() && assumed.isEmpty() && values.isEmpty();
  }
}
