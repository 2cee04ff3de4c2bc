package dev.kilncl.processor.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A {@code WorkItem} and a {@code SubGroup} are records of their ids. */
public final class Teams {
  public static final int SUB_GROUP_SIZE = 32;

  /** How many halves of a tile each work-item loads. */
  public static final int TILE_RUN = 8;

  public static final int DIMENSIONS = 3;

  /** What a work-item holds for each dimension, in order. Its index in the group follows. */
  public static final List<Builtin> PLACES =
      List.of(
          Builtin.LOCAL_ID,
          Builtin.GROUP_ID,
          Builtin.GLOBAL_ID,
          Builtin.GROUP_COUNT,
          Builtin.GLOBAL_SIZE);

  public static final int INDEX = PLACES.size() * DIMENSIONS;

  private static final RecordType.Component ITEM = new RecordType.Component("item", Primitive.INT);

  public static final RecordType WORK_ITEM =
      new RecordType("dev.kilncl.kernel.WorkItem", components());

  /** Holds the work-item's index in the whole group. */
  public static final RecordType SUB_GROUP =
      new RecordType("dev.kilncl.kernel.SubGroup", List.of(ITEM));

  private Teams() {}

  private static List<RecordType.Component> components() {
    List<RecordType.Component> components = new ArrayList<>();
    for (String place : List.of("local", "group", "global", "groups", "size")) {
      Stream.of("X", "Y", "Z")
          .forEach(axis -> components.add(new RecordType.Component(place + axis, Primitive.INT)));
    }
    components.add(ITEM);
    return List.copyOf(components);
  }

  /** The team with this class name, if it is one. */
  public static Optional<RecordType> named(String name) {
    return Stream.of(WORK_ITEM, SUB_GROUP).filter(team -> team.name().equals(name)).findAny();
  }

  public static boolean isTeam(Type type) {
    return type instanceof RecordType record && named(record.name()).isPresent();
  }

  public static Expr place(Expr workItem, Builtin place, int dimension) {
    return new Expr.Field(Primitive.INT, workItem, PLACES.indexOf(place) * DIMENSIONS + dimension);
  }

  /** What a component of a team is: one of {@link #PLACES}, or {@code ITEM_INDEX}. */
  public static Builtin meaning(Expr.Field field) {
    return field.record().type().equals(SUB_GROUP) || field.index() == INDEX
        ? Builtin.ITEM_INDEX
        : PLACES.get(field.index() / DIMENSIONS);
  }
}
