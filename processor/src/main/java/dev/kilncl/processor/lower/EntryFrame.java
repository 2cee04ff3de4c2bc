package dev.kilncl.processor.lower;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CStmt;
import dev.kilncl.processor.print.Namer;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parameters of an entry, and how it makes the kernel function's arguments from them. */
final class EntryFrame {
  /** An index: this piece of the launch covers {@code count} values from {@code first}. */
  record Axis(String type, CExpr first, CExpr count, String at) {
    CExpr position() {
      return CExpr.atom(at);
    }
  }

  /** In place of a lane, for an index that is in no whole vector. */
  static final int ALONE = -1;

  private static final int VECTOR_BYTES = 16;
  private static final CExpr NONE = CExpr.atom(0);

  final Namer names;
  final List<CStmt.Define> parameters = new ArrayList<>();
  final List<String> descriptions = new ArrayList<>();

  /** Fastest first. */
  final List<Axis> axes;

  /** Makes the arrays and records. */
  final List<CStmt> prologue = new ArrayList<>();

  private final Plan plan;
  private final Plan.Version version;
  private final ProgramBuilder program;
  private final boolean kernelFaults;

  /**
   * The array parameters that share an expression with another array. NVIDIA's compiler misses a
   * store through a choice of two {@code restrict} pointers.
   */
  private final Set<Integer> merged;

  private final List<Axis> indices = new ArrayList<>();
  private final List<CExpr> arguments = new ArrayList<>();
  private final @Nullable CExpr fault;
  private final List<CExpr> faultRecord = new ArrayList<>();
  private int leaves;

  /** What names a group kernel's work-item in a fault. */
  private final List<CExpr> globalIds = new ArrayList<>();

  EntryFrame(
      Plan plan, Plan.Version version, Program flat, boolean foldFaults, ProgramBuilder program) {
    this.plan = plan;
    this.version = version;
    this.program = program;
    this.names = new Namer(program.names);
    this.kernelFaults = Effects.of(flat).canFault(flat.kernel());
    this.merged =
        ArrayUse.parameters(
            flat.find(Expr.class).stream()
                .filter(e -> e.type() instanceof ArrayType array && array.origins().size() > 1));
    Set<Integer> measured =
        ArrayUse.parameters(flat.find(Expr.Length.class).stream().map(Expr.Length::array));
    measured.addAll(version.portion().bins());
    for (int p = 0; p < plan.linked().declaration().parameters().size(); p++) {
      Variable declared = plan.linked().declaration().parameters().get(p);
      Type type = flat.kernel().parameters().get(p).type();
      if (p < plan.spec().indexCount()) {
        index(p, declared);
      } else if (Teams.isTeam(type)) {
        workItem(declared.name());
      } else if (declared.type() instanceof Primitive) {
        arguments.add(
            parameter(program.types.stored(type), names.name(declared.name()), "scalar:" + p));
      } else {
        Type given = plan.linked().argument(p);
        leaves = 0;
        CExpr value =
            given instanceof ArrayType array
                ? array(p, declared.name(), array, measured.contains(p))
                : leaves(p, declared.name(), given);
        arguments.add(
            program.types.widen(
                define(program.types.name(given), declared.name(), value), given, type));
      }
    }
    axes = plan.axes().stream().map(indices::get).toList();
    fault = kernelFaults || foldFaults ? fault(flat) : null;
  }

  CExpr parameter(String type, String name, String description) {
    parameters.add(new CStmt.Define(type, name, null));
    descriptions.add(description);
    return CExpr.atom(name);
  }

  private CExpr define(String type, String wanted, CExpr value) {
    String name = names.name(wanted);
    prologue.add(new CStmt.Define(type, name, value));
    return CExpr.atom(name);
  }

  /** What an index kernel's function gets for a parameter that is no index. */
  CExpr argument(int parameter) {
    return arguments.get(parameter - indices.size());
  }

  /** Adds an argument of the kernel's function, after those of its Java method. */
  void pass(CExpr argument) {
    arguments.add(argument);
  }

  private void workItem(String name) {
    CExpr item =
        define(
            program.types.name(Teams.WORK_ITEM),
            name,
            WriteGroup.workItem(plan.spec(), this, program));
    arguments.add(item);
    int first = Teams.PLACES.indexOf(Builtin.GLOBAL_ID) * Teams.DIMENSIONS;
    for (int d = 0; d < Teams.DIMENSIONS; d++) {
      globalIds.add(item.member(program.types.field(Teams.WORK_ITEM, first + d)));
    }
  }

  private CExpr fault(Program flat) {
    faultRecord.add(parameter("global int *", names.name("faults"), "faults"));
    faultRecord.add(parameter("int", names.name("slot"), "slot"));
    boolean prints = plan.linked().total(part -> part.find(Stmt.Print.class).size()) > 0;
    CExpr output = prints ? parameter("global int *", names.name("output"), "output") : NONE;
    List<CExpr> fields = new ArrayList<>(List.of(output));
    if (flat.uses(
        builtin -> builtin == Builtin.CHECKPOINT || builtin == Builtin.LAUNCH_HAS_FAULTED)) {
      fields.add(faultRecord.get(0).op("+", faultRecord.get(1).op("*", 16)));
    }
    return define(program.support.use("kiln_fault"), "fault", new CExpr.Braces(fields));
  }

  private void index(int p, Variable index) {
    String type = program.types.name(index.type());
    CExpr first = parameter(type, names.derived(index.name(), "first"), "first:" + p);
    CExpr count = parameter("uint", names.derived(index.name(), "count"), "count:" + p);
    indices.add(new Axis(type, first, count, names.derived(index.name(), "at")));
  }

  /** A record comes as one argument per leaf, since drivers disagree on structs as arguments. */
  private CExpr leaves(int p, String name, Type type) {
    if (type instanceof RecordType record) {
      List<CExpr> components = new ArrayList<>();
      record.types().forEach(component -> components.add(leaves(p, name, component)));
      return program.types.record(record, components);
    }
    int leaf = leaves++;
    return parameter(
        program.types.stored(type), names.derived(name, "part" + leaf), "field:" + p + ":" + leaf);
  }

  private CExpr array(int p, String name, ArrayType type, boolean isMeasured) {
    CExpr data = plan.use().touched().contains(p) ? data(p, name, type.innermost()) : NONE;
    CExpr written =
        type.isTracked()
            ? parameter("global uchar *", names.derived(name, "written"), "written:" + p)
            : NONE;
    List<CExpr> lengths = new ArrayList<>();
    lengths.add(isMeasured ? parameter("int", names.derived(name, "length"), "length:" + p) : NONE);
    for (int level = 1; level < type.depth(); level++) {
      lengths.add(
          parameter("int", names.derived(name, "length" + level), "inner:" + p + ":" + level));
    }
    return program.arrays.initialiser(type, data, written, lengths);
  }

  private CExpr data(int p, String name, Type element) {
    String stored = program.types.stored(element);
    boolean isConst = !plan.use().written().contains(p);
    // A vector type tells the driver how the array is aligned, so that it can merge accesses.
    boolean inVectors =
        version.isFast()
            && plan.aligned().contains(p)
            && element instanceof Primitive
            && !plan.spec().isGroup();
    boolean ofVectors = element instanceof RecordType && element.bytes() % VECTOR_BYTES == 0;
    String unit =
        inVectors ? stored + VECTOR_BYTES / element.bytes() : ofVectors ? "uint4" : stored;
    String type =
        (isConst ? "global const " : "global ")
            + unit
            + (version.isFast() && plan.restricts() && !merged.contains(p) ? " *restrict" : " *");
    CExpr buffer = parameter(type, names.derived(name, "buffer"), "buffer:" + p);
    CExpr offset = parameter("int", names.derived(name, "offset"), "offset:" + p);
    if (inVectors) {
      offset = offset.op("/", VECTOR_BYTES / element.bytes());
    } else if (ofVectors) {
      offset = offset.cast("size_t").op("*", element.bytes() / VECTOR_BYTES);
    }
    CExpr data = buffer.op("+", offset);
    return isConst || inVectors || ofVectors ? data.cast("global " + stored + " *") : data;
  }

  boolean canFault() {
    return fault != null;
  }

  CExpr faultAddress() {
    return new CExpr.Prefix("&", requireNonNull(fault));
  }

  /** The indices at the current position, or at a lane of the vector that starts there. */
  private List<CExpr> indices(int lane) {
    List<CExpr> values = new ArrayList<>();
    for (Axis axis : indices) {
      CExpr value = axis.first().op("+", axis.position().cast(axis.type()));
      int lanes = version.portion().lanes();
      if (lane != ALONE && lanes > 1 && axis.equals(axes.get(0))) {
        // Vectors start at multiples of the width. Saying so lets the driver merge their accesses.
        value = value.op("&", new CExpr.Prefix("-", CExpr.atom(lanes)));
        value = lane > 0 ? value.op("+", lane) : value;
      }
      values.add(value);
    }
    return values;
  }

  /** Calls the kernel's function at the current position. */
  CExpr.Invoke call(String function, int lane) {
    List<CExpr> all = indices(lane);
    all.addAll(arguments);
    if (kernelFaults) {
      all.add(faultAddress());
    }
    return new CExpr.Invoke(function, all);
  }

  /** Calls a function without a result, and runs {@code exit} if it faults. */
  List<CStmt> step(String function, int lane, CStmt exit) {
    List<CStmt> out = new ArrayList<>();
    out.add(new CStmt.Do(call(function, lane)));
    out.addAll(afterCall(lane, exit));
    return out;
  }

  /** What follows such a call: if it faulted, report that and run {@code exit}. */
  List<CStmt> afterCall(int lane, CStmt... exit) {
    return ifFaulted(plan.spec().isGroup() ? globalIds : indices(lane), exit);
  }

  /** The same after folding two work-items' shares, which belongs to no index. */
  List<CStmt> afterFold(CStmt... exit) {
    return ifFaulted(indices.stream().map(Axis::first).toList(), exit);
  }

  private List<CStmt> ifFaulted(List<CExpr> where, CStmt... exit) {
    if (fault == null) {
      return List.of();
    }
    List<CExpr> all = new ArrayList<>(faultRecord);
    all.add(fault);
    all.addAll(where);
    all.addAll(Collections.nCopies(3 - where.size(), NONE));
    List<CStmt> body = new ArrayList<>();
    body.add(new CStmt.Do(new CExpr.Invoke(program.support.use("kiln_report"), all)));
    body.addAll(List.of(exit));
    return List.of(new CStmt.Branch(fault.member("site"), body, List.of()));
  }
}
