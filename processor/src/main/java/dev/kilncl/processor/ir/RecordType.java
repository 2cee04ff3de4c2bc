package dev.kilncl.processor.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A record, another object that never changes, or a lambda with the values that it captures.
 *
 * @param name a class's binary name, or the id of a lambda's function
 */
public record RecordType(String name, List<Component> components) implements Type {
  /** No field has this name. */
  private static final String WHICH = "class";

  /** A part of a record. */
  public record Component(String name, Type type) {}

  /**
   * How a sealed type crosses to a device: the number of its value's class, and a place for a value
   * of each.
   */
  public static RecordType ofSealed(String name, List<Type> permitted) {
    List<Component> components = new ArrayList<>(List.of(new Component(WHICH, Primitive.INT)));
    permitted.forEach(type -> components.add(new Component("value" + components.size(), type)));
    return new RecordType(name, List.copyOf(components));
  }

  public boolean isSealed() {
    return !components.isEmpty() && components.get(0).name().equals(WHICH);
  }

  public boolean isLambda() {
    return name.contains("#");
  }

  public List<Type> types() {
    return components.stream().map(Component::type).toList();
  }

  public RecordType with(List<Type> types) {
    return new RecordType(
        name,
        IntStream.range(0, types.size())
            .mapToObj(i -> new Component(components.get(i).name(), types.get(i)))
            .toList());
  }

  @Override
  public String kind() {
    return name;
  }

  @Override
  public Type join(Type other) {
    if (other instanceof RecordType record && record.name.equals(name)) {
      return with(
          IntStream.range(0, components.size())
              .mapToObj(i -> components.get(i).type().join(record.components.get(i).type()))
              .toList());
    }
    return Type.super.join(other);
  }

  @Override
  public Stream<Type> parts() {
    return Stream.concat(types().stream().flatMap(Type::parts), Stream.of(this));
  }

  /** The size of the C struct, which has one byte if there are no components. */
  @Override
  public int bytes() {
    int end = 0;
    for (Type type : types()) {
      end = roundUp(end, type.alignment()) + type.bytes();
    }
    return Math.max(1, roundUp(end, alignment()));
  }

  @Override
  public int alignment() {
    return types().stream().mapToInt(Type::alignment).max().orElse(1);
  }

  private static int roundUp(int size, int alignment) {
    return (size + alignment - 1) / alignment * alignment;
  }
}
