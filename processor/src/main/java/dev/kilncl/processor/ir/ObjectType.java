package dev.kilncl.processor.ir;

/**
 * The objects or arrays that one {@code new} makes on one path of calls, where they cannot be
 * copied as values. A reference to one is the number of its slot.
 *
 * @param className a binary name, a lambda's id or an array's descriptor
 */
public record ObjectType(String site, String className) implements Type {
  @Override
  public String kind() {
    return "object " + site;
  }
}
