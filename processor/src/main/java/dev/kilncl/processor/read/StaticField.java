package dev.kilncl.processor.read;

import dev.kilncl.processor.ir.Expr;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * What is known of a static field once its class is initialised.
 *
 * @param value an integer, a table or a lambda, if that is certain
 * @param className the class of the object or the array that it certainly holds
 */
public record StaticField(int access, @Nullable Expr value, @Nullable String className) {
  StaticField(int access) {
    this(access, null, null);
  }

  public boolean isFinal() {
    return ClassFile.has(access, Opcodes.ACC_FINAL);
  }

  public boolean isPublic() {
    return ClassFile.has(access, Opcodes.ACC_PUBLIC);
  }
}
