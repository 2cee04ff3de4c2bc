package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CStmt;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes what the entry of a group kernel has of its own: the ids, and the local memory. */
final class WriteGroup {
  private static final CExpr ITEM = CExpr.atom(TakeTurns.ITEM);

  private WriteGroup() {}

  /** Defines the macros that the support functions need. It comes before any of them is used. */
  static void defineSize(KernelSpec spec, ProgramBuilder program) {
    program.support.define(
        "KILN_SIZE",
        IntStream.range(0, Teams.DIMENSIONS)
            .mapToObj(d -> "#define KILN_SIZE_" + "XYZ".charAt(d) + " " + spec.groupSize(d))
            .collect(Collectors.joining("\n", "", "\n#define KILN_ITEMS " + spec.groupItems())));
    qualifier(program);
  }

  static String qualifier(ProgramBuilder program) {
    return program.support.use(program.turns == null ? "kiln_group_kernel" : "kiln_turns_kernel");
  }

  /** The initialiser of the work-item's record. */
  static CExpr workItem(KernelSpec spec, EntryFrame frame, ProgramBuilder program) {
    Map<Builtin, List<CExpr>> places = new EnumMap<>(Builtin.class);
    for (int d = 0; d < Teams.DIMENSIONS; d++) {
      String axis = String.valueOf("xyz".charAt(d));
      CExpr first = frame.parameter("int", frame.names.derived(axis, "first"), "first-group:" + d);
      CExpr count = frame.parameter("int", frame.names.derived(axis, "groups"), "groups:" + d);
      CExpr local =
          spec.groupSize(d) == 1
              ? CExpr.atom(0)
              : program.turns == null ? id("get_local_id", d) : idInTurns(spec, d);
      CExpr group = first.op("+", id("get_group_id", d));
      CExpr global = group.op("*", spec.groupSize(d)).op("+", local);
      List<CExpr> values = List.of(local, group, global, count, count.op("*", spec.groupSize(d)));
      for (int i = 0; i < values.size(); i++) {
        places.computeIfAbsent(Teams.PLACES.get(i), unused -> new ArrayList<>()).add(values.get(i));
      }
    }
    List<CExpr> components = new ArrayList<>();
    Teams.PLACES.forEach(place -> components.addAll(places.getOrDefault(place, List.of())));
    components.add(program.turns == null ? CExpr.call(program.support.use("kiln_item")) : ITEM);
    return new CExpr.Braces(components);
  }

  private static CExpr idInTurns(KernelSpec spec, int dimension) {
    int stride = spec.groupStride(dimension);
    return (stride == 1 ? ITEM : ITEM.op("/", stride)).op("%", spec.groupSize(dimension));
  }

  private static CExpr id(String function, int dimension) {
    return CExpr.call(function, CExpr.atom(dimension)).cast("int");
  }

  static List<CStmt> body(
      EntryFrame frame, Defined function, Program flat, GroupNeeds needs, ProgramBuilder program) {
    boolean inTurns = program.turns != null;
    List<CStmt> body = new ArrayList<>(inTurns ? notForAll() : frame.prologue);
    List<CStmt> zeroing = new ArrayList<>();
    for (ArrayType array : GroupNeeds.arrays(flat.kernel())) {
      String name = frame.names.name("memory");
      CExpr units = CExpr.atom(GroupNeeds.units(array));
      body.add(new CStmt.Define("local uint4", name + "[" + GroupNeeds.units(array) + "]", null));
      zeroing.add(
          new CStmt.Do(
              CExpr.call(
                  program.support.use(inTurns ? "kiln_clear" : "kiln_zero"),
                  address(name, inTurns),
                  units)));
      frame.pass(
          address(name, inTurns).cast("local " + program.types.stored(array.innermost()) + " *"));
    }
    if (needs.slots() > 0) {
      String name = frame.names.name("scratch");
      String slots =
          inTurns
              ? "" + needs.slotsInTurns()
              : "KILN_NATIVE ? " + needs.slots() + " : " + needs.portableSlots();
      body.add(new CStmt.Define("local ulong", name + "[" + slots + "]", null));
      frame.pass(address(name, inTurns));
    }
    body.addAll(zeroing);
    if (inTurns) {
      body.addAll(turns(frame, function.name(), function.keptType()));
      return body;
    } else if (!zeroing.isEmpty()) {
      body.add(new CStmt.Do(CExpr.call(program.support.use("kiln_group_barrier"))));
    }
    body.add(new CStmt.Do(frame.call(function.name(), 0)));
    body.addAll(frame.afterCall(0));
    return body;
  }

  /**
   * In turns, adds a zero that the compiler does not know. A constant address would be propagated
   * into functions that stay out of line, and PoCL 3.1 crashes on local memory that those name.
   */
  private static CExpr address(String memory, boolean inTurns) {
    return inTurns ? CExpr.atom(memory).op("+", id("get_local_id", 1)) : CExpr.atom(memory);
  }

  /** Runs each work-item up to the next pause, which is the same for all, until they have ended. */
  private static List<CStmt> turns(EntryFrame frame, String function, String keptType) {
    CExpr next = CExpr.atom("kiln_next");
    List<CExpr> arguments =
        new ArrayList<>(
            List.of(ITEM, CExpr.atom(TakeTurns.FROM), CExpr.atom(TakeTurns.KEPT).op("+", ITEM)));
    arguments.addAll(frame.call(function, 0).arguments());
    List<CStmt> turn = new ArrayList<>(frame.prologue);
    turn.add(CStmt.assign(next, new CExpr.Invoke(function, arguments)));
    turn.addAll(frame.afterCall(0));
    CStmt round =
        new CStmt.For(
            new CStmt.Define("int", TakeTurns.ITEM, CExpr.atom(0)),
            ITEM.op("<", CExpr.atom("KILN_ITEMS")),
            List.of(new CExpr.Postfix(ITEM, "++")),
            turn);
    return List.of(
        new CStmt.Define(keptType, TakeTurns.KEPT + "[KILN_ITEMS]", null),
        new CStmt.Define("int", "kiln_next", CExpr.atom(0)),
        new CStmt.DoWhile(List.of(new CStmt.Define("int", TakeTurns.FROM, next), round), next));
  }

  private static List<CStmt> notForAll() {
    return List.of(
        new CStmt.Comment(
            "Never true. PoCL 7 adds barriers to loops that all work-items surely reach."),
        CStmt.when(id("get_local_id", 0), new CStmt.Jump("return", null)));
  }
}
