package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the methods in {@code dev.kilncl.processor.jdk} that stand in for the JDK's, where those
 * are native or have no bounded form. One serves all overloads that have as many parameters.
 */
public final class StandIns {
  public static final String PACKAGE = "dev.kilncl.processor.jdk.";

  private static final Map<String, String> CLASSES =
      Map.ofEntries(
          Map.entry("java.util.Arrays", "ArrayMethods"),
          Map.entry("java.lang.System", "SystemMethods"),
          Map.entry("java.util.Objects", "ObjectsMethods"),
          Map.entry("java.lang.Enum", "EnumMethods"),
          Map.entry("java.util.stream.IntStream", "StreamMethods"),
          Map.entry("java.util.stream.LongStream", "StreamMethods"),
          Map.entry("java.util.stream.DoubleStream", "StreamMethods"),
          Map.entry("java.util.stream.Stream", "StreamMethods"),
          Map.entry("java.nio.ByteBuffer", "Bytes"),
          Map.entry("java.nio.ByteOrder", "ByteView"),
          Map.entry("java.lang.invoke.MethodHandles", "ByteView"));

  /** For each class of the JDK whose objects are stand-ins, where their methods are. */
  private static final Map<String, String> OBJECTS =
      Map.of(
          "java.util.stream.IntStream", "Flow",
          "java.util.stream.LongStream", "Flow",
          "java.util.stream.DoubleStream", "Flow",
          "java.util.stream.Stream", "Flow",
          "java.util.stream.BaseStream", "Flow",
          "java.nio.ByteBuffer", "Bytes",
          "java.nio.Buffer", "Bytes",
          "java.lang.invoke.VarHandle", "ByteView");

  /** A function's id, and what it takes after the call's own operands. */
  public record Method(String id, List<Expr> more) {}

  /** An optional array and index, and then a number that is given or taken. */
  private static final Pattern ACCESS =
      Pattern.compile(
          "\\((?:\\[BI|I?)(?:\\)([BCSIJFD])|([BCSIJFD])\\)(?:V|Ljava/nio/ByteBuffer;))");

  private static final String OBJECT = "Ljava/lang/Object;";

  private StandIns() {}

  public static boolean isOne(String className) {
    return className.startsWith(PACKAGE);
  }

  public static boolean standsFor(String className) {
    return OBJECTS.containsKey(className);
  }

  /** The class that stands for one of the JDK, or else that itself. */
  static String classFor(String className) {
    return standsFor(className) ? PACKAGE + OBJECTS.get(className) : className;
  }

  /** A type in a method's name, as in {@code mapToInt} or {@code getLong}, makes no difference. */
  static Method method(ObjectOp.Dispatch call, ClassPath classes, Position use) {
    ClassFile owner = classes.get(classFor(call.owner()).replace('.', '/'), use);
    String name = call.name().replaceFirst("(To)?(Obj|Char|Short|Int|Long|Float|Double)$", "");
    String descriptor = call.method().substring(call.name().length());
    int arguments = Types.parameters(descriptor).size() + 1;
    Expr zero = zero(call.owner(), descriptor, use);
    MethodNode typed = zero == null ? null : find(owner, name + "Of", arguments + 1, false);
    MethodNode method = typed == null ? find(owner, name, arguments, false) : typed;
    if (method == null) {
      throw Calls.noDeviceVersion(call.owner(), call.name(), use);
    }
    return new Method(
        owner.id(method.name + method.desc),
        typed == null ? List.of() : List.of(requireNonNull(zero)));
  }

  /**
   * The zero of a stream's elements, or of the number that a call reads or writes, if there is one.
   */
  private static @Nullable Expr zero(String className, String descriptor, Position use) {
    if (className.startsWith("java.util.stream.")) {
      return switch (ClassFile.simpleName(className)) {
        case "IntStream" -> Exprs.zero(Primitive.INT);
        case "LongStream" -> Exprs.zero(Primitive.LONG);
        case "DoubleStream" -> Exprs.zero(Primitive.DOUBLE);
        default -> Literal.NULL.at(use);
      };
    }
    Matcher access = ACCESS.matcher(descriptor);
    return access.matches()
        ? Exprs.zero(
            requireNonNull(
                Types.primitive(Objects.requireNonNullElse(access.group(1), access.group(2)))))
        : null;
  }

  static boolean isGeneric(String className) {
    return className.equals(PACKAGE + "Generic");
  }

  /** Calls a helper that the compiler itself needs, and whose parameters are all generic. */
  static Expr call(String name, Type result, Position at, Expr... arguments) {
    String descriptor = result == Primitive.BOOLEAN ? "Z" : result == Primitive.INT ? "I" : OBJECT;
    String id = helper(name, "(" + OBJECT.repeat(arguments.length) + ")" + descriptor);
    return new Expr.Call(id, result, List.of(arguments), at);
  }

  public static String helper(String name, String descriptor) {
    return PACKAGE + "Helpers#" + name + descriptor;
  }

  /** The id of an array's {@code clone}. */
  public static String cloning() {
    return helper("copy", "([" + OBJECT + ")[" + OBJECT);
  }

  /** Returns the id of a function's stand-in, or else its own. */
  static String replace(String id, int arguments, ClassPath classes, Position use) {
    String name = CLASSES.get(id.substring(0, id.indexOf('#')));
    if (name == null || id.indexOf('(') < 0) {
      return id;
    }
    ClassFile owner = classes.get((PACKAGE + name).replace('.', '/'), use);
    MethodNode method =
        find(
            owner,
            id.substring(id.indexOf('#') + 1, id.indexOf('(')),
            arguments,
            id.contains("(["));
    return method == null ? id : owner.id(method.name + method.desc);
  }

  /** The arguments include any receiver. Between two overloads, the first parameter decides. */
  private static @Nullable MethodNode find(
      ClassFile owner, String name, int arguments, boolean takesArray) {
    MethodNode found = null;
    for (MethodNode method : owner.node.methods) {
      int receiver = ClassFile.has(method.access, Opcodes.ACC_STATIC) ? 0 : 1;
      if (method.name.equals(name)
          && !ClassFile.has(method.access, Opcodes.ACC_PRIVATE)
          && Types.parameters(method.desc).size() + receiver == arguments
          && (found == null || method.desc.startsWith("([") == takesArray)) {
        found = method;
      }
    }
    return found;
  }

  static byte @Nullable [] read(String name) throws IOException {
    try (InputStream in = StandIns.class.getResourceAsStream("/" + name + ".class")) {
      return in == null ? null : in.readAllBytes();
    }
  }
}
