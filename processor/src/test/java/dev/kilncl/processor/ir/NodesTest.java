package dev.kilncl.processor.ir;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.processor.diagnostics.Position;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The walk knows every child of every kind of node, also of those that are added later. */
final class NodesTest {
  private final List<Node> made = new ArrayList<>();

  static Stream<Class<?>> kinds() {
    return Stream.of(Expr.class, Stmt.class).flatMap(t -> Stream.of(t.getPermittedSubclasses()));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void childrenAreTheNodesAmongTheComponents(Class<?> kind) throws ReflectiveOperationException {
    Node node = (Node) instance(kind);

    assertThat(Nodes.children(node)).containsExactlyElementsIn(made).inOrder();
  }

  @Test
  void searchGoesParentsFirstAndStopsAtAMatch() {
    Expr first = Expr.Constant.of(1);
    Expr sum =
        new Expr.Operation(Operator.ADD, Primitive.INT, List.of(first, Expr.Constant.of(2)), false);
    Stmt root = new Stmt.Return(sum);
    List<Node> seen = new ArrayList<>();

    assertThat(Nodes.any(root, node -> seen.add(node) && node.equals(first))).isTrue();
    assertThat(seen).containsExactly(root, sum, first).inOrder();
    assertThat(Nodes.any(List.of(root), Expr.Load.class::isInstance)).isFalse();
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
      Expr unique = Expr.Constant.of(made.size());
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
      case "Origin" -> new Origin.Shared("", 0);
      case "Site" -> new Site.BadIndex(place);
      default -> "";
    };
  }
}
