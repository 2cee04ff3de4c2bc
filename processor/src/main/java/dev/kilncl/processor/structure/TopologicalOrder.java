package dev.kilncl.processor.structure;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** Orders a flow graph so that only the edges that close a loop point backwards. */
public final class TopologicalOrder<T> {
  private final class Vertex implements Comparable<Vertex> {
    final T node;
    final int position;
    final int number = vertices.size();
    final List<Vertex> later = new ArrayList<>();
    int waitsFor;
    boolean isActive = true;

    Vertex(T node) {
      this.node = node;
      this.position = positions.applyAsInt(node);
    }

    @Override
    public int compareTo(Vertex other) {
      return position == other.position ? number - other.number : position - other.position;
    }
  }

  private final Function<T, List<T>> successors;
  private final ToIntFunction<T> positions;
  private final Map<T, Vertex> vertices = new HashMap<>();

  private TopologicalOrder(Function<T, List<T>> successors, ToIntFunction<T> positions) {
    this.successors = successors;
    this.positions = positions;
  }

  /** Lists what {@code entry} reaches. Where there is a choice, the lower position comes first. */
  public static <T> List<T> of(
      T entry, Function<T, List<T>> successors, ToIntFunction<T> positions) {
    return new TopologicalOrder<>(successors, positions).from(entry);
  }

  private List<T> from(T entry) {
    List<T> order = new ArrayList<>();
    Queue<Vertex> ready = new PriorityQueue<>();
    ready.add(visit(entry));
    while (!ready.isEmpty()) {
      Vertex vertex = ready.remove();
      order.add(vertex.node);
      for (Vertex next : vertex.later) {
        if (--next.waitsFor == 0) {
          ready.add(next);
        }
      }
    }
    return order;
  }

  private Vertex visit(T node) {
    Vertex vertex = new Vertex(node);
    vertices.put(node, vertex);
    for (T successor : successors.apply(node)) {
      Vertex next = vertices.get(successor);
      next = next == null ? visit(successor) : next;
      if (!next.isActive) {
        vertex.later.add(next);
        next.waitsFor++;
      }
    }
    vertex.isActive = false;
    return vertex;
  }
}
