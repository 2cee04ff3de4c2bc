package dev.kilncl.processor.ir;

import static com.google.common.truth.Truth.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The walk knows every child of every kind of node, also of those that are added later. */
final class NodesTest {
  @ParameterizedTest
  @MethodSource("dev.kilncl.processor.ir.NodeSamples#kinds")
  void childrenAreTheNodesAmongTheComponents(Class<?> kind) throws ReflectiveOperationException {
    NodeSamples samples = new NodeSamples();
    Node node = samples.make(kind);

    assertThat(Nodes.children(node)).containsExactlyElementsIn(samples.made).inOrder();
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
}
