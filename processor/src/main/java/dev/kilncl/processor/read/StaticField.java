package dev.kilncl.processor.read;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldNode;

/**
 * What is known of a static field once its class is initialised.
 *
 * @param value an integer, a table or a lambda, if that is certain
 * @param className the class of the object or the array that it certainly holds
 * @param components those of that object, if it is a record of constants. Else it is empty
 */
public record StaticField(
    boolean isFinal,
    boolean isPublic,
    @Nullable Expr value,
    @Nullable String className,
    List<Constant> components) {
  StaticField(
      FieldNode field,
      @Nullable Expr value,
      @Nullable String className,
      List<Constant> components) {
    this(
        ClassFile.has(field.access, Opcodes.ACC_FINAL),
        ClassFile.has(field.access, Opcodes.ACC_PUBLIC),
        value,
        className,
        components);
  }

  StaticField(FieldNode field) {
    this(field, null, null, List.of());
  }
}
