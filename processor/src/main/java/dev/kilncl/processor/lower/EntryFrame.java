package dev.kilncl.processor.lower;

import dev.kilncl.processor.analyse.ArrayUse;
import dev.kilncl.processor.analyse.Effects;
import dev.kilncl.processor.analyse.Plan;
import dev.kilncl.processor.c.CExpr;
import dev.kilncl.processor.c.CStmt;
import dev.kilncl.processor.c.Namer;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parameters of an entry, and how it makes the kernel function's arguments from them. */
final class EntryFrame {
  /** An index: this piece of the launch covers {@code count} values from {@code first}. */
  record Axis(int parameter, String type, CExpr first, CExpr count, String at) {
    CExpr position() {
      return CExpr.atom(at);
    }
  }

  final Namer names;
  final List<CStmt.Define> parameters = new ArrayList<>();
  final List<String> descriptions = new ArrayList<>();

  /** Fastest first. */
  final List<Axis> axes;

  /** Makes the arrays. */
  final List<CStmt> prologue = new ArrayList<>();

  private final Plan plan;
  private final Plan.Version version;
  private final ProgramBuilder program;
  private final List<Axis> indices = new ArrayList<>();
  private final List<CExpr> arguments = new ArrayList<>();
  private final @Nullable CExpr fault;
  private final List<CExpr> faultRecord = new ArrayList<>();

  EntryFrame(Plan plan, Plan.Version version, Program flat, ProgramBuilder program) {
    this.plan = plan;
    this.version = version;
    this.program = program;
    this.names = new Namer(program.names);
    Set<Integer> measured =
        ArrayUse.parameters(flat.find(Expr.Length.class).stream().map(Expr.Length::array));
    List<Variable> declared = flat.kernel().parameters();
    for (int p = 0; p < declared.size(); p++) {
      Variable parameter = declared.get(p);
      if (p < plan.kernel().indexCount()) {
        index(p, parameter);
      } else if (parameter.type() instanceof ArrayType) {
        array(p, parameter, measured.contains(p));
      } else {
        String type = program.types.stored(parameter.type());
        arguments.add(parameter(type, names.name(parameter.name()), "scalar:" + p));
      }
    }
    axes = plan.axes().stream().map(indices::get).toList();
    if (Effects.of(flat).canFault(flat.kernel())) {
      faultRecord.add(parameter("global int *", names.name("faults"), "faults"));
      faultRecord.add(parameter("int", names.name("slot"), "slot"));
      String name = names.name("fault");
      CExpr none = new CExpr.Braces(List.of(CExpr.atom(0)));
      prologue.add(new CStmt.Define(program.support.use("kiln_fault"), name, none));
      fault = CExpr.atom(name);
    } else {
      fault = null;
    }
  }

  CExpr parameter(String type, String name, String description) {
    parameters.add(new CStmt.Define(type, name, null));
    descriptions.add(description);
    return CExpr.atom(name);
  }

  private void index(int p, Variable index) {
    String type = program.types.name(index.type());
    CExpr first = parameter(type, names.derived(index.name(), "first"), "first:" + p);
    CExpr count = parameter("uint", names.derived(index.name(), "count"), "count:" + p);
    // Pieces start at multiples of the width. Saying so lets the driver see aligned accesses.
    CExpr aligned =
        version.width() > 1
            ? first.op("&", new CExpr.Prefix("-", CExpr.atom(version.width())))
            : first;
    indices.add(new Axis(p, type, aligned, count, names.derived(index.name(), "at")));
  }

  private void array(int p, Variable array, boolean isMeasured) {
    Type element = ((ArrayType) array.type()).element();
    String stored = program.types.stored(element);
    CExpr data = CExpr.atom(0);
    if (plan.use().touched().contains(p)) {
      // A vector type tells the driver how the array is aligned, so that it can merge accesses.
      int lanes = version.isFast() && version.width() > 1 ? lanes(element) : 1;
      boolean isConst = !plan.use().written().contains(p);
      String type =
          (isConst ? "global const " : "global ")
              + stored
              + (lanes > 1 ? Integer.toString(lanes) : "")
              + (version.isFast() ? " *restrict" : " *");
      CExpr buffer = parameter(type, names.derived(array.name(), "buffer"), "buffer:" + p);
      CExpr offset = parameter("int", names.derived(array.name(), "offset"), "offset:" + p);
      data = buffer.op("+", lanes > 1 ? offset.op("/", lanes) : offset);
      if (isConst || lanes > 1) {
        data = data.cast("global " + stored + " *");
      }
    }
    CExpr length =
        isMeasured
            ? parameter("int", names.derived(array.name(), "length"), "length:" + p)
            : CExpr.atom(0);
    String name = names.name(array.name());
    prologue.add(
        new CStmt.Define(
            program.types.name(array.type()), name, new CExpr.Braces(List.of(data, length))));
    arguments.add(CExpr.atom(name));
  }

  private static int lanes(Type element) {
    return element instanceof Primitive primitive ? 16 / primitive.bytes() : 1;
  }

  boolean canFault() {
    return fault != null;
  }

  /** The indices at the current position, with {@code lane} added to the fastest. */
  private List<CExpr> indices(int lane) {
    List<CExpr> values = new ArrayList<>();
    for (Axis axis : indices) {
      CExpr value = axis.first().op("+", axis.position().cast(axis.type()));
      values.add(lane > 0 && axis.equals(axes.get(0)) ? value.op("+", lane) : value);
    }
    return values;
  }

  /** Calls the kernel's function at the current position. */
  CExpr call(String function, int lane) {
    List<CExpr> all = indices(lane);
    all.addAll(arguments);
    if (fault != null) {
      all.add(new CExpr.Prefix("&", fault));
    }
    return new CExpr.Invoke(function, all);
  }

  /** What follows such a call: if it faulted, report that and take {@code exit}. */
  List<CStmt> afterCall(int lane, CStmt exit) {
    if (fault == null) {
      return List.of();
    }
    List<CExpr> all = new ArrayList<>(faultRecord);
    all.add(fault);
    all.addAll(indices(lane));
    all.addAll(Collections.nCopies(3 - indices.size(), CExpr.atom(0)));
    CExpr report = new CExpr.Invoke(program.support.use("kiln_report"), all);
    return List.of(CStmt.when(fault.member("site"), new CStmt.Do(report), exit));
  }
}
