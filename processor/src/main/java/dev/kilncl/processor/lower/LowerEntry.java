package dev.kilncl.processor.lower;

import dev.kilncl.processor.entry.Binding;
import dev.kilncl.processor.entry.Entry;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CFunction;
import dev.kilncl.processor.print.CStmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** Turns an entry into an OpenCL kernel, whose parameters are only primitives and pointers. */
final class LowerEntry {
  private static final int VECTOR_BYTES = 16;
  private static final CExpr NONE = CExpr.atom(0);

  private final ProgramBuilder program;
  private final LowerFunction function;
  private final List<CStmt.Define> parameters = new ArrayList<>();
  private final List<CStmt> body = new ArrayList<>();

  /** What the runtime passes, in the descriptor's words. */
  final List<String> arguments = new ArrayList<>();

  /** What it passes after those. */
  final List<Binding.Computed> computed = new ArrayList<>();

  final boolean canFault;

  private final boolean isGroup;
  private int leaves;

  /** Adds the functions that the entry calls to {@code program}. */
  LowerEntry(Entry entry, boolean isGroup, ProgramBuilder program) {
    this.isGroup = isGroup;
    this.program = program;
    Callees callees =
        new Callees(
            Effects.of(entry.program()),
            new HashMap<>(),
            entry.program().uses(Builtin.LATER::equals));
    Function last = entry.program().kernel();
    for (Function callee : entry.program().functions().values()) {
      if (!callee.id().equals(last.id())) {
        callees.names().put(callee.id(), new LowerFunction(callee, program, callees).define());
      }
    }
    canFault = callees.effects().canFault(last);
    function = new LowerFunction(last, program, callees);
    for (int p = 0; p < last.parameters().size(); p++) {
      bind(last.parameters().get(p), entry.bindings().get(p));
    }
    body.addAll(function.body());
  }

  CFunction function(List<String> comment, String qualifier, String name) {
    return new CFunction(comment, qualifier + " void", name, parameters, body);
  }

  private void bind(Variable variable, Binding binding) {
    String name = function.expressions.name(variable);
    if (binding instanceof Binding.Single single) {
      parameter(program.types.stored(variable.type()), name, single.word());
      return;
    } else if (binding instanceof Binding.Computed value) {
      parameters.add(new CStmt.Define(program.types.stored(variable.type()), name, null));
      computed.add(value);
      return;
    }
    leaves = 0;
    CExpr value =
        binding instanceof Binding.Array array
            ? array(variable, array)
            : leaves(((Binding.Leaves) binding).parameter(), variable, variable.type());
    body.add(new CStmt.Define(program.types.name(variable.type()), name, value));
  }

  private CExpr parameter(String type, String name, String word) {
    parameters.add(new CStmt.Define(type, name, null));
    arguments.add(word);
    return CExpr.atom(name);
  }

  private CExpr part(String type, Variable whole, String suffix, String word) {
    return parameter(type, function.names.derived(whole.name(), suffix), word);
  }

  /** A record comes as one argument per leaf, since drivers disagree on structs as arguments. */
  private CExpr leaves(int p, Variable whole, Type type) {
    if (type instanceof RecordType record) {
      List<CExpr> components = new ArrayList<>();
      record.types().forEach(component -> components.add(leaves(p, whole, component)));
      return program.types.record(record, components);
    }
    int leaf = leaves++;
    return part(program.types.stored(type), whole, "part" + leaf, "field:" + p + ":" + leaf);
  }

  private CExpr array(Variable array, Binding.Array binding) {
    ArrayType type = (ArrayType) array.type();
    int p = binding.parameter();
    CExpr data = binding.isTouched() ? data(array, type.innermost(), binding) : NONE;
    CExpr written =
        type.isTracked() ? part("global uchar *", array, "written", "written:" + p) : NONE;
    List<CExpr> lengths = new ArrayList<>();
    lengths.add(binding.isMeasured() ? part("int", array, "length", "length:" + p) : NONE);
    for (int level = 1; level < type.depth(); level++) {
      lengths.add(part("int", array, "length" + level, "inner:" + p + ":" + level));
    }
    return program.arrays.initialiser(type, data, written, lengths);
  }

  /** A vector type tells the driver how the array is aligned, so that it can merge accesses. */
  private CExpr data(Variable array, Type element, Binding.Array binding) {
    String stored = program.types.stored(element);
    boolean inVectors = binding.isAligned();
    boolean ofVectors = element instanceof RecordType && element.bytes() % VECTOR_BYTES == 0;
    String unit =
        inVectors ? stored + VECTOR_BYTES / element.bytes() : ofVectors ? "uint4" : stored;
    String type =
        (binding.isWritten() ? "global " : "global const ")
            + unit
            + (binding.isRestricted() ? " *restrict" : " *");
    CExpr buffer = part(type, array, "buffer", "buffer:" + binding.parameter());
    CExpr offset = part("int", array, "offset", "offset:" + binding.parameter());
    if (inVectors) {
      offset = offset.op("/", VECTOR_BYTES / element.bytes());
    } else if (ofVectors) {
      offset = offset.cast("size_t").op("*", element.bytes() / VECTOR_BYTES);
    }
    CExpr data = buffer.op("+", offset);
    // Indices that need no length are linear, and the driver does better with those by itself.
    if (isGroup && binding.isMeasured() && !inVectors && !ofVectors && !binding.isRestricted()) {
      return CExpr.call(program.support.use("kiln_base"), data).cast("global " + stored + " *");
    }
    return !binding.isWritten() || inVectors || ofVectors
        ? data.cast("global " + stored + " *")
        : data;
  }
}
