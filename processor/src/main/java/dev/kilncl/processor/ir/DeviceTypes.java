package dev.kilncl.processor.ir;

import java.util.ArrayList;
import java.util.List;

/** The records that OpenCL and the support functions define. No Java class has such a name. */
public final class DeviceTypes {
  /**
   * A work-item's share of an axis: {@code end} is exclusive, and vectors are {@code gap} apart.
   */
  public static final RecordType RUN = of("<run>", "start", "end", "step", "gap");

  /** A tile along an axis: the first index that is its {@code own}, and where it starts. */
  public static final RecordType SIDE = of("<side>", "own", "start");

  /** What shared arrays are made of, so that they are aligned for any vector. */
  public static final RecordType UNIT = of("<unit>");

  public static final int UNIT_BYTES = 16;

  /** Eight bytes of the scratch, through which collective operations pass their values. */
  public static final RecordType SLOT = of("<slot>");

  /** How many slots a work-item's operands of a tile operation take. */
  public static final int TILE_SLOTS = 3;

  /** What a work-item has thrown, and where it prints. */
  public static final RecordType FAULT = of("<fault>");

  /** Where a function keeps a work-item's variables and arrays across a {@link Stmt.Pause}. */
  public static final RecordType FRAME = of("<frame>");

  private DeviceTypes() {}

  private static RecordType of(String name, String... ints) {
    List<RecordType.Component> components = new ArrayList<>();
    for (String component : ints) {
      components.add(new RecordType.Component(component, Primitive.INT));
    }
    return new RecordType(name, List.copyOf(components));
  }

  public static boolean contains(Type type) {
    return type instanceof RecordType record && record.name().startsWith("<");
  }

  /** Whether a function has a frame, and so may pause. */
  public static boolean isResumable(Function function) {
    return function.parameters().size() > 2
        && function.parameters().get(2).type() instanceof ArrayType frame
        && frame.element() instanceof RecordType element
        && element.name().equals(FRAME.name());
  }
}
