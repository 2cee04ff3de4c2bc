package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Position;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes a node of any kind by reflection, with children that all differ. */
final class NodeSamples {
  final List<Node> made = new ArrayList<>();

  static Stream<Class<?>> kinds() {
    return Stream.of(Expr.class, Stmt.class).flatMap(t -> Stream.of(t.getPermittedSubclasses()));
  }

  Node make(Class<?> kind) throws ReflectiveOperationException {
    return (Node) (kind.isEnum() ? kind.getEnumConstants()[0] : instance(kind));
  }

  private Object instance(Class<?> record) throws ReflectiveOperationException {
    List<Object> values = new ArrayList<>();
    for (RecordComponent component : record.getRecordComponents()) {
      if (component.getGenericType() instanceof ParameterizedType list) {
        Class<?> element = (Class<?>) list.getActualTypeArguments()[0];
        values.add(List.of(value(element), value(element)));
      } else {
        values.add(value(component.getType()));
      }
    }
    Class<?>[] types =
        Stream.of(record.getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    return record.getDeclaredConstructor(types).newInstance(values.toArray());
  }

  private Object value(Class<?> type) throws ReflectiveOperationException {
    if (type == Expr.class || type == Stmt.class) {
      Expr unique = Expr.Constant.of(100 + made.size());
      Node child = type == Expr.class ? unique : new Stmt.Evaluate(unique);
      made.add(child);
      return child;
    } else if (type.isEnum()) {
      return type.getEnumConstants()[0];
    } else if (type.isRecord()) {
      return instance(type);
    }
    Position place = new Position("", "", "", 0);
    return switch (type.getSimpleName()) {
      case "int", "long", "Integer" -> 0;
      case "boolean" -> false;
      case "Type" -> Primitive.INT;
      case "ObjectOp" -> ObjectOp.Plain.SAME;
      case "Origin" -> new Origin.Shared("", 0);
      case "Site" -> new Site.BadIndex(place);
      default -> "";
    };
  }
}
