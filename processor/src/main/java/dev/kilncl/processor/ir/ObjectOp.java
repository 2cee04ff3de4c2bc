package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Expr.OnObjects} does. A class goes by its binary name, and an array's by its
 * descriptor. Operands are in the JVM's order, and those that it would not take as null are
 * checked.
 */
public sealed interface ObjectOp {
  /**
   * Makes an object and runs a constructor on it.
   *
   * @param id names the place in its method
   */
  record New(String className, String descriptor, String id) implements ObjectOp {
    /** The id of that function. */
    public String constructor() {
      return className + "#<init>" + descriptor;
    }
  }

  /** Makes an array, of the operands or of the lengths that they give. */
  record NewArray(String descriptor, String id, boolean listsElements) implements ObjectOp {}

  /** As {@code getfield}. */
  record GetField(FieldName field) implements ObjectOp {}

  /** As {@code putfield}. */
  record PutField(FieldName field) implements ObjectOp {}

  /** As {@code getstatic}. */
  record GetStatic(FieldName field) implements ObjectOp {}

  /**
   * Calls a method of the first operand.
   *
   * @param method its name and descriptor
   * @param target the id of the function, if that does not depend on the receiver's class
   */
  record Dispatch(String owner, String method, @Nullable String target) implements ObjectOp {
    public String name() {
      return method.substring(0, method.indexOf('('));
    }
  }

  /** As {@code checkcast}. */
  record Cast(String className) implements ObjectOp {}

  /** Gives an exception as its handler sees it, which needs no test. */
  record Caught(String className) implements ObjectOp {}

  /** As {@code instanceof}. */
  record InstanceOf(String className) implements ObjectOp {}

  /** Runs a sequence, and gives null or else the exception of one of these classes that ends it. */
  record Attempt(List<String> caught) implements ObjectOp {}

  /** One of the operations on any type that Kiln's stand-ins for the JDK's code have. */
  record Generic(String name) implements ObjectOp {}

  /** What a device cannot do. It is an error if a kernel can get there. */
  record Refuse(Problem problem) implements ObjectOp {}

  /** Reads a field of an {@link ObjectType}. For an array's element the index follows. */
  record Get(int field) implements ObjectOp {}

  /** Likewise sets one, to the last operand. */
  record Put(int field) implements ObjectOp {}

  /** The kernel's parameter of this number, which the runtime adds to those of its method. */
  record Hidden(int parameter) implements ObjectOp {}

  /** The operations that say all by their name. */
  enum Plain implements ObjectOp {
    /** The one value of its {@link Literal} type. */
    LITERAL,
    /** Whether two references are to one object. */
    SAME,
    /** Joins its operands as a string. */
    CONCATENATE,
    /** After specialisation its operand is of one class, which a {@link Stmt.Catch} takes. */
    THROW,
    /** Stands where control never gets. */
    UNREACHABLE,
    /** Gives an {@link ObjectType} a zeroed object. An array of no fixed length takes that. */
    ALLOCATE,
    /** The number of the alternative that a {@link UnionType} holds, which is 0 for null. */
    TAG,
    /** Takes 0 or 1 and a reference, and gives null or that. */
    OR_NULL
  }
}
