package dev.kilncl.processor.ir;

/**
 * Objects or arrays that a static field leads to. A reference to one is its place in the copy that
 * the runtime makes for a launch.
 *
 * @param isExact whether they are of no subclass
 * @param root the static field
 * @param isRoot whether that field is final, and this is its own object
 * @param isNew whether that field's initialiser is a {@code new}
 */
public record HostType(
    String className, boolean isExact, FieldName root, boolean isRoot, boolean isNew)
    implements Type {
  public HostType(String className, boolean isExact, FieldName root, boolean isRoot) {
    this(className, isExact, root, isRoot, false);
  }

  @Override
  public String kind() {
    return (isExact ? "host " : "host below ")
        + className
        + (isRoot ? " in " : " behind ")
        + root.owner()
        + "."
        + root.name();
  }
}
