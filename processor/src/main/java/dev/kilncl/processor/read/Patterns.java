package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Reads the choice that a {@code switch} on patterns leaves to {@code SwitchBootstraps}. */
final class Patterns {
  private final Scope scope;
  private final Position at;

  Patterns(Scope scope, Position at) {
    this.scope = scope;
    this.at = at;
  }

  /** Takes the class's internal name. */
  static Expr isA(Expr value, String className, Position at) {
    return Values.apply(
        new ObjectOp.InstanceOf(Types.name(className)), Primitive.BOOLEAN, at, value);
  }

  /** The number of the first label from {@code start} on that a value matches, or -1 for null. */
  Expr select(InvokeDynamicInsnNode site, Expr value, Expr start) {
    boolean isPrimitive = value.type() instanceof Primitive;
    Expr chosen = Constant.of(site.bsmArgs.length);
    for (int i = site.bsmArgs.length - 1; i >= 0; i--) {
      Expr counts = Exprs.apply(Operator.LESS_OR_EQUAL, start, Constant.of(i));
      Expr matches =
          isPrimitive ? takesAll(site, site.bsmArgs[i]) : matches(site, site.bsmArgs[i], value);
      chosen = Exprs.conditional(Exprs.and(counts, matches), Constant.of(i), chosen);
    }
    return isPrimitive
        ? chosen
        : Exprs.conditional(Values.isNull(value, at), Constant.of(-1), chosen);
  }

  /**
   * A record's primitive component has patterns of its own type only, which javac may name by its
   * box.
   */
  private Expr takesAll(InvokeDynamicInsnNode site, Object label) {
    String own = Types.parameters(site.desc).get(0);
    boolean isOwn =
        label instanceof ConstantDynamic constant
            ? constant.getName().equals(own)
            : label.toString().equals(Types.descriptor(Types.box(own)));
    if (!isOwn) {
      throw Values.unusual(at);
    }
    return Constant.TRUE;
  }

  private Expr matches(InvokeDynamicInsnNode site, Object label, Expr value) {
    if (label instanceof org.objectweb.asm.Type type
        && type.getSort() >= org.objectweb.asm.Type.ARRAY) {
      return isA(value, type.getInternalName(), at);
    } else if (label instanceof String name && site.name.equals("enumSwitch")) {
      return isConstant(value, Types.parameters(site.desc).get(0), name);
    } else if (label instanceof String text) {
      return StandIns.call("matches", Primitive.BOOLEAN, at, Literal.text(text).at(at), value);
    } else if (label instanceof Integer number) {
      return StandIns.call("matchesNumber", Primitive.BOOLEAN, at, Constant.of(number), value);
    } else if (label instanceof ConstantDynamic constant
        && constant.getBootstrapMethodArgumentCount() == 3
        && constant.getBootstrapMethodArgument(1) instanceof ConstantDynamic owner) {
      // EnumDesc.of(ClassDesc.of(name), constant)
      String name = owner.getBootstrapMethodArgument(1).toString().replace('.', '/');
      return isConstant(
          value, Types.descriptor(name), constant.getBootstrapMethodArgument(2).toString());
    }
    throw Values.unusual(at);
  }

  private Expr isConstant(Expr value, String descriptor, String name) {
    EnumType type = (EnumType) scope.type(descriptor, at);
    Expr constant = new Expr.View(type, Constant.of(type.constants().indexOf(name)), at);
    return Values.apply(ObjectOp.Plain.SAME, Primitive.BOOLEAN, at, value, constant);
  }
}
