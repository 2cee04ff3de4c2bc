package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNullElse;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.structure.Structure;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;

/** Makes a variable for each web. Its type is that of the first value that it is given. */
final class LocalVariables {
  private final Scope scope;
  private final Values values;
  private final OperandStack stack;
  private final Webs webs;
  private final Map<Webs.Web, Operand> contents = new HashMap<>();
  private final Map<Webs.Web, Variable> variables = new HashMap<>();
  private final Set<Variable> named = new HashSet<>();
  private final Map<Variable, Primitive> likelyTypes = new HashMap<>();

  LocalVariables(Scope scope, Values values, OperandStack stack, Webs webs) {
    this.scope = scope;
    this.values = values;
    this.stack = stack;
    this.webs = webs;
  }

  Structure.Variables all() {
    return new Structure.Variables(named, stack.temporaries(), likelyTypes);
  }

  /** The name is looked for if it is null. */
  Variable parameter(int slot, @Nullable String name, Type type) {
    Webs.Web web = webs.parameter(slot);
    Locator.Declared declared = name == null ? scope.locator.variable(web) : null;
    return define(
        web, declared != null ? declared.name() : requireNonNullElse(name, "argument"), type);
  }

  Operand load(AbstractInsnNode instruction) {
    return content(webs.loadedBy(instruction), instruction);
  }

  /** What an instruction has just stored. */
  Operand stored(AbstractInsnNode instruction) {
    return content(webs.storedBy(instruction), instruction);
  }

  private Operand content(Webs.Web web, AbstractInsnNode instruction) {
    Operand content = contents.get(web);
    if (content == null) {
      throw Values.unusual(scope.locator.at(instruction));
    }
    return content;
  }

  void store(AbstractInsnNode instruction, Operand operand) {
    Webs.Web web = webs.storedBy(instruction);
    Expr value = values.of(operand);
    Variable variable = variables.get(web);
    if (variable == null) {
      Locator.Declared declared = scope.locator.variable(web);
      variable = define(web, declared == null ? "local" : declared.name(), value.type());
      named.add(variable);
      Primitive type = declared == null ? null : declared.type();
      if (type != null && value.type() == Primitive.INT && type.bytes() < Integer.BYTES) {
        likelyTypes.put(variable, type);
      }
    }
    stack.emit(new Stmt.Assign(variable, Values.narrow(value, variable.type())));
  }

  private Variable define(Webs.Web web, String name, Type type) {
    Variable variable = scope.locals.variable(name.isEmpty() ? "unused" : name, type);
    variables.put(web, variable);
    contents.put(web, Values.push(new Expr.Read(variable)));
    if (web.stores <= 1) {
      stack.settle(variable);
    }
    return variable;
  }
}
