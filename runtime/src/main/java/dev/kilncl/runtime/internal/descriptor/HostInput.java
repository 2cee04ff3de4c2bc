package dev.kilncl.runtime.internal.descriptor;

import java.util.List;

/**
 * What a kernel takes from the JVM's static fields, as {@code docs/formats.md} describes.
 *
 * @param hidden what goes into the kernel's last parameters
 * @param columns what is copied of each object that those lead to
 * @param assumed the final fields whose values are part of the code
 */
public record HostInput(List<Hidden> hidden, List<Column> columns, List<Member> assumed) {
  /** Where a hidden parameter comes from, and how many words say more. */
  public enum Source {
    VALUE(2),
    ARRAY(2),
    PRESENT(2),
    OBJECT(2),
    CONSTANTS(1),
    OBJECTS(0),
    SAME(2);

    final int words;

    Source(int words) {
      this.words = words;
    }
  }

  /** What a column holds. */
  public enum Content {
    FIELD,
    INSTANCE,
    EXACTLY
  }

  /** The subject is a class and a field, a class, two parameters or nothing. */
  public record Hidden(Source source, List<String> subject) {}

  /** The member is a field of the class, or the other class that is asked about. */
  public record Column(Content content, Member member, int word) {}

  /** A binary name, and a name within that class. */
  public record Member(String className, String name) {}

  public boolean isEmpty() {
    return hidden.isEmpty() && assumed.isEmpty();
  }
}
