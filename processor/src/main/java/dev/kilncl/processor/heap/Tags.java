package dev.kilncl.processor.heap;

import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.Type;
import java.util.HashMap;
import java.util.Map;

/**
 * Numbers the alternatives of a kernel's unions. Each has one number in all of them, and null has
 * 0.
 */
public final class Tags {
  private final Map<String, Integer> numbers = new HashMap<>(Map.of(Literal.NULL.kind(), 0));

  public int of(Type alternative) {
    return numbers.computeIfAbsent(alternative.kind(), unused -> numbers.size());
  }
}
