package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static dev.kilncl.processor.ir.Operator.REMAINDER;
import static dev.kilncl.processor.ir.Shorthand.RETURN;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.group.GroupResources;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the entry of a group kernel: it makes the work-item's ids and the local memory. */
final class GroupEntry {
  private final KernelSpec spec;
  private final GroupResources resources;
  private final List<ArrayType> arrays;
  private final EntryBuilder entry;
  private final KernelCall kernel;
  private final FaultReport faults;
  private final String itemName;

  /** For each dimension, the first group of this piece and the groups in the whole grid. */
  private final List<Expr> firsts = new ArrayList<>();

  private final List<Expr> counts = new ArrayList<>();
  private final List<Stmt> body = new ArrayList<>();

  GroupEntry(Plan plan, Plan.Version version, GroupResources resources) {
    this.resources = resources;
    spec = plan.spec();
    Function function = version.program().kernel();
    arrays = GroupResources.arrays(function);
    itemName = function.parameters().get(0).name();
    entry = new EntryBuilder(function.position());
    for (int d = 0; d < Teams.DIMENSIONS; d++) {
      char axis = "xyz".charAt(d);
      firsts.add(entry.parameter(axis + ".first", Primitive.INT, "first-group:" + d));
      counts.add(entry.parameter(axis + ".groups", Primitive.INT, "groups:" + d));
    }
    kernel = new KernelCall(entry, plan, version);
    faults = new FaultReport(entry, plan, version.program(), List.of(function));
  }

  /** The entry for a driver's own groups. */
  Entry withBarriers(Program callees) {
    Expr item = workItem(null, body);
    faults.declare(body);
    Expr slots =
        Exprs.conditional(
            entry.intrinsic(Builtin.HAS_SUB_GROUPS, Primitive.BOOLEAN),
            Expr.Constant.of(resources.slots()),
            Expr.Constant.of(resources.portableSlots()));
    List<Expr> memory = localMemory(slots, Builtin.ZERO, UnaryOperator.identity());
    if (!arrays.isEmpty()) {
      body.add(entry.perform(Builtin.BARRIER, Expr.Constant.FALSE));
    }
    body.addAll(
        faults.step(
            kernel.call(callees.kernel(), List.of(item), memory), globalIds(item), List.of()));
    return entry.build(callees, body);
  }

  /**
   * The entry in which one work-item of the driver runs each of the group's up to the next pause,
   * which is the same for all, until they have ended.
   */
  Entry inTurns(Program callees) {
    List<Expr> memory = memoryOfOneItem();
    Expr items = Expr.Constant.of(spec.groupItems());
    Expr frames = entry.allocate("kept", Origin.Memory.PRIVATE.of(DeviceTypes.FRAME), items, body);
    Expr.Read next = entry.locals.hold("next", Expr.Constant.of(0), body);

    List<Stmt> round = new ArrayList<>();
    Expr from = entry.locals.hold("from", next, round);
    Expr.Read turn = entry.variable("turn", Primitive.INT);
    List<Stmt> one = new ArrayList<>();
    Expr item = workItem(turn, one);
    faults.declare(one);
    Expr call =
        kernel.call(
            callees.kernel(), List.of(turn, from, entry.offset(frames, turn), item), memory);
    faults.attempt(assign(next, call), one);
    faults.report(globalIds(item), List.of(), one);
    round.add(
        entry.loop(
            turn,
            Expr.Constant.of(0),
            op(turn, LESS, items),
            one,
            advance(turn, Expr.Constant.of(1))));
    body.add(
        new Stmt.Loop(
            entry.locals.label("rounds"), false, op(next, NOT_EQUAL, 0), round, List.of()));
    return entry.build(callees, body);
  }

  /**
   * The entry in which one work-item of the driver calls a function that loops over the group's.
   */
  Entry inLoops(Program callees, List<Variable> kept) {
    List<Expr> memory = memoryOfOneItem();
    Expr items = Expr.Constant.of(spec.groupItems());
    kept.forEach(
        each -> memory.add(entry.allocate(each.name(), (ArrayType) each.type(), items, body)));
    Expr first = workItem(Expr.Constant.of(0), body);
    body.add(new Stmt.Evaluate(kernel.call(callees.kernel(), List.of(first), memory)));
    return entry.build(callees, body);
  }

  /** Starts an entry whose groups are, to the driver, of one work-item. */
  private List<Expr> memoryOfOneItem() {
    // Never true. PoCL 7 adds barriers to loops that all work-items surely reach.
    body.add(
        when(
            op(entry.query(Builtin.GET_LOCAL_ID, Primitive.INT, 0), NOT_EQUAL, 0),
            List.of(RETURN)));
    // A constant address would be propagated into functions that stay out of line, and PoCL 3.1
    // crashes on local memory that those name. So each gets a zero that the compiler does not know.
    Expr zero = entry.query(Builtin.GET_LOCAL_ID, Primitive.INT, 1);
    return localMemory(
        Expr.Constant.of(resources.slotsInTurns()),
        Builtin.CLEAR,
        start -> entry.offset(start, zero));
  }

  /** Declares and zeroes the local memory, and returns the arguments that pass it. */
  private List<Expr> localMemory(Expr slots, Builtin zeroing, UnaryOperator<Expr> address) {
    List<Expr> arguments = new ArrayList<>();
    List<Stmt> zeroes = new ArrayList<>();
    for (ArrayType array : arrays) {
      Expr units = Expr.Constant.of(Math.toIntExact(GroupResources.units(array)));
      Expr memory =
          address.apply(
              entry.allocate("memory", Origin.Memory.LOCAL.of(DeviceTypes.UNIT), units, body));
      zeroes.add(entry.perform(zeroing, memory, units));
      arguments.add(entry.view(Origin.Memory.LOCAL.of(array.innermost()), memory));
    }
    if (resources.slots() > 0) {
      arguments.add(
          address.apply(
              entry.allocate("scratch", Origin.Memory.LOCAL.of(DeviceTypes.SLOT), slots, body)));
    }
    body.addAll(zeroes);
    return arguments;
  }

  /** Declares the record of the driver's work-item, or of the one whose turn it is. */
  private Expr workItem(@Nullable Expr turn, List<Stmt> out) {
    Map<Builtin, List<Expr>> places = new EnumMap<>(Builtin.class);
    for (int d = 0; d < Teams.DIMENSIONS; d++) {
      int size = spec.groupSize(d);
      Expr local = size == 1 ? Expr.Constant.of(0) : localId(turn, d);
      Expr group = op(firsts.get(d), ADD, entry.query(Builtin.GET_GROUP_ID, Primitive.INT, d));
      Expr global = op(op(group, MULTIPLY, size), ADD, local);
      List<Expr> values =
          List.of(local, group, global, counts.get(d), op(counts.get(d), MULTIPLY, size));
      for (int i = 0; i < values.size(); i++) {
        places.computeIfAbsent(Teams.PLACES.get(i), unused -> new ArrayList<>()).add(values.get(i));
      }
    }
    List<Expr> components = new ArrayList<>();
    Teams.PLACES.forEach(place -> components.addAll(places.getOrDefault(place, List.of())));
    components.add(turn == null ? entry.intrinsic(Builtin.ITEM, Primitive.INT) : turn);
    return entry.locals.hold(itemName, new Expr.Construct(Teams.WORK_ITEM, components), out);
  }

  private Expr localId(@Nullable Expr turn, int dimension) {
    if (turn == null) {
      return entry.query(Builtin.GET_LOCAL_ID, Primitive.INT, dimension);
    }
    int stride = spec.groupStride(dimension);
    return op(stride == 1 ? turn : op(turn, DIVIDE, stride), REMAINDER, spec.groupSize(dimension));
  }

  private static List<Expr> globalIds(Expr item) {
    return IntStream.range(0, Teams.DIMENSIONS)
        .mapToObj(d -> Teams.place(item, Builtin.GLOBAL_ID, d))
        .toList();
  }
}
