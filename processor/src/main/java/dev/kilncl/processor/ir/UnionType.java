package dev.kilncl.processor.ir;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A reference that can be of several {@linkplain Type#kind kinds}.
 *
 * @param alternatives two or more, in the order of their kinds
 */
public record UnionType(List<Type> alternatives) implements Type {
  /** The type that holds any of some references. Of none it is {@link OpenType#UNKNOWN}. */
  public static Type of(List<Type> types) {
    Map<String, Type> byKind = new TreeMap<>();
    for (Type type : types) {
      for (Type alternative : type.alternatives()) {
        byKind.merge(alternative.kind(), alternative, Type::join);
      }
    }
    List<Type> all = List.copyOf(byKind.values());
    return all.isEmpty() ? OpenType.UNKNOWN : all.size() == 1 ? all.get(0) : new UnionType(all);
  }

  @Override
  public String kind() {
    return alternatives.stream().map(Type::kind).collect(Collectors.joining(" | ", "(", ")"));
  }

  @Override
  public Stream<Type> parts() {
    return Stream.concat(alternatives.stream().flatMap(Type::parts), Stream.of(this));
  }

  @Override
  public int bytes() {
    return Integer.BYTES + alternatives.stream().mapToInt(Type::bytes).sum();
  }

  @Override
  public int alignment() {
    return Integer.BYTES;
  }
}
