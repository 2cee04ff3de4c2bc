package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Answers one kernel's questions about classes, which go by their binary names, arrays by their
 * descriptors and lambdas by their ids. It notes what the answers rest on.
 */
public final class Classes {
  private static final Set<String> ABOVE_ARRAYS =
      Set.of("java.lang.Object", "java.lang.Cloneable", "java.io.Serializable");

  private final Library library;
  private final Set<Dependency> dependencies;

  public Classes(Library library, Set<Dependency> dependencies) {
    this.library = library;
    this.dependencies = dependencies;
  }

  public static String descriptor(String className) {
    return Types.descriptor(className.replace('.', '/'));
  }

  /** The name of a reference's class. */
  public static String name(String descriptor) {
    return Types.name(Types.className(descriptor));
  }

  /** Names a class or its member as messages do. */
  public static String display(String className) {
    return className.startsWith("[")
        ? ClassFile.simpleName(org.objectweb.asm.Type.getType(className).getClassName())
        : className.contains("#") ? "a lambda" : ClassFile.simpleName(className);
  }

  /** The same with its article. */
  public static String indefinite(String className, boolean startsSentence) {
    String name = className.contains("#") ? "lambda" : display(className);
    return (startsSentence ? "A" : "a") + (name.matches("(?i)[aeio].*") ? "n " : " ") + name;
  }

  /** Returns null for a reference. */
  public static @Nullable Primitive primitive(String descriptor) {
    return Types.primitive(descriptor);
  }

  public static String box(Primitive type) {
    return Types.name(Types.box(descriptor(type)));
  }

  public static String descriptor(Primitive type) {
    return type == Primitive.BOOLEAN
        ? "Z"
        : type == Primitive.LONG ? "J" : type.name().substring(0, 1);
  }

  public static boolean isBox(String className) {
    return Types.unboxed(descriptor(className)) != null;
  }

  public Type type(String descriptor, Position use) {
    synchronized (library) {
      return library.types.of(descriptor, use);
    }
  }

  /** The type of a kernel's parameter, which may also be an array of a sealed type of values. */
  public Type parameterType(String method, int parameter, Position use) {
    String descriptor = parameter(method, parameter);
    Type type = type(descriptor, use);
    if (!(type instanceof ArrayType array)
        || !(array.innermost() instanceof OpenType)
        || holdsArrays(descriptor, use)) {
      return type;
    }
    String className = name(descriptor.substring(array.depth()));
    Set<String> permitted = new LinkedHashSet<>();
    addPermitted(className, permitted, use);
    Type element =
        RecordType.ofSealed(
            className,
            permitted.stream()
                .map(name -> type(descriptor(name), use))
                .filter(own -> !(own instanceof OpenType))
                .toList());
    for (int level = 0; level < array.depth(); level++) {
      element = new ArrayType(element);
    }
    return element;
  }

  /** A primitive's keyword, or a class's binary name. */
  public static String javaName(String descriptor) {
    return org.objectweb.asm.Type.getType(descriptor).getClassName();
  }

  public static String parameter(String method, int parameter) {
    return Types.parameters(method.substring(method.indexOf('('))).get(parameter);
  }

  /** Whether a type that a kernel may take is a record that holds arrays, or an array of those. */
  public boolean holdsArrays(String descriptor, Position use) {
    String element = descriptor.substring(descriptor.lastIndexOf('[') + 1);
    return type(element, use) instanceof OpenType && isRecord(name(element), use);
  }

  public boolean isJdk(String className, Position use) {
    return file(className, use).isJdk;
  }

  public boolean isRecord(String className, Position use) {
    return file(className, use).isRecord();
  }

  /** Whether no other class or array type is below it. */
  public boolean isFinal(String className, Position use) {
    if (className.startsWith("[")) {
      String element = className.substring(1);
      return primitive(element) != null || isFinal(name(element), use);
    }
    return file(className, use).isFinal();
  }

  public boolean isSubtype(String className, String supertype, Position use) {
    if (className.equals(supertype) || supertype.equals("java.lang.Object")) {
      return true;
    } else if (className.startsWith("[") && supertype.startsWith("[")) {
      String own = className.substring(1);
      String other = supertype.substring(1);
      return primitive(own) == null
          && primitive(other) == null
          && isSubtype(name(own), name(other), use);
    } else if (className.startsWith("[") || supertype.startsWith("[")) {
      return className.startsWith("[") && ABOVE_ARRAYS.contains(supertype);
    }
    String wanted = StandIns.isOne(className) ? StandIns.classFor(supertype) : supertype;
    synchronized (library) {
      Hierarchy hierarchy = new Hierarchy(library.classes, dependencies, use);
      return supertypes(className).stream()
          .anyMatch(own -> hierarchy.isSubtype(own, wanted.replace('.', '/')));
    }
  }

  /** Whether no object is of both classes. */
  public boolean areDisjoint(String first, String second, Position use) {
    return !file(first, use).isInterface()
        && !file(second, use).isInterface()
        && !isSubtype(first, second, use)
        && !isSubtype(second, first, use);
  }

  /**
   * Returns the id of the function that a class has for a method's name and descriptor, or null if
   * it has none.
   */
  public @Nullable String select(String className, String method, Position use) {
    synchronized (library) {
      LambdaClass lambda = library.lambda(className);
      if (lambda != null && lambda.methods().contains(method)) {
        return className;
      }
      Hierarchy.Method found =
          new Hierarchy(library.classes, dependencies, use)
              .findMethod(supertypes(className), method);
      return found == null || found.is(Opcodes.ACC_ABSTRACT) ? null : found.id();
    }
  }

  /** The call of the method that a class has from an interface of {@code java.util.function}. */
  public ObjectOp.Dispatch functionMethod(String className, List<Type> arguments, Position use) {
    List<String> above;
    synchronized (library) {
      above = new ArrayList<>(supertypes(className));
    }
    Map<String, ObjectOp.Dispatch> found = new HashMap<>();
    for (int i = 0; i < above.size(); i++) {
      ClassFile file = file(above.get(i), use);
      for (MethodNode method : file.node.methods) {
        if (above.get(i).startsWith("java/util/function/") && takes(method, arguments)) {
          String member = method.name + method.desc;
          found.put(member, new ObjectOp.Dispatch(file.binaryName(), member, null));
        }
      }
      above.addAll(file.node.interfaces);
      above.addAll(file.node.superName == null ? List.of() : List.of(file.node.superName));
    }
    if (found.size() != 1) {
      throw new Refusal(
          Code.DYNAMIC,
          "Cannot tell which method of this function a stream calls",
          "Pass a lambda that calls the method.",
          use);
    }
    return found.values().iterator().next();
  }

  /** The stand-ins' own functions take primitives as objects. */
  private static boolean takes(MethodNode method, List<Type> arguments) {
    List<String> parameters = Types.parameters(method.desc);
    return ClassFile.has(method.access, Opcodes.ACC_ABSTRACT)
        && parameters.size() == arguments.size()
        && IntStream.range(0, arguments.size())
            .allMatch(
                p ->
                    primitive(parameters.get(p)) == null
                        || primitive(parameters.get(p)) == arguments.get(p));
  }

  private List<String> supertypes(String className) {
    LambdaClass lambda = library.lambda(className);
    return lambda != null
        ? lambda.interfaces()
        : List.of(className.startsWith("[") ? "java/lang/Object" : className.replace('.', '/'));
  }

  /** The fields of an object, from those of its first superclass on. */
  public List<FieldName> fields(String className, Position use) {
    ClassFile file = file(className, use);
    String above = file.node.superName;
    List<FieldName> fields = new ArrayList<>();
    if (above != null && !above.equals("java/lang/Object")) {
      fields.addAll(fields(above, use));
    }
    fields.addAll(file.instanceFields());
    return fields;
  }

  /** Whether an object's fields are all final and primitive. */
  public boolean isImmutable(String className, Position use) {
    return fields(className, use).stream()
        .allMatch(
            field ->
                primitive(field.descriptor()) != null
                    && ClassFile.has(
                        requireNonNull(file(field.owner(), use).field(field.name())).access,
                        Opcodes.ACC_FINAL));
  }

  /** The class of each of an enum's constants, which is another for one with a body. */
  public List<String> constantClasses(EnumType type, Position use) {
    ClassFile file = file(type.name(), use);
    List<String> classes = new ArrayList<>();
    for (String constant : type.constants()) {
      FieldName field = new FieldName(type.name(), constant, descriptor(type.name()));
      String made =
          file.isFinal() ? null : library.staticField(field, use, dependencies).className();
      classes.add(made == null ? type.name() : made);
    }
    return classes;
  }

  /**
   * The classes of a type that the objects behind a static field are likely to have: those that the
   * type permits, and those that it or the field's class makes, also through static methods.
   */
  public List<String> likelyClasses(String type, FieldName root, Position use) {
    Set<String> found = new LinkedHashSet<>();
    addPermitted(type, found, use);
    Set<String> makers = new LinkedHashSet<>(List.of(root.owner(), type));
    for (AbstractInsnNode instruction : file(root.owner(), use).initialiser()) {
      if (instruction instanceof MethodInsnNode call && call.getOpcode() == Opcodes.INVOKESTATIC) {
        makers.add(Types.name(call.owner));
      }
    }
    for (String maker : makers) {
      for (MethodNode method :
          isJdk(maker, use) ? List.<MethodNode>of() : file(maker, use).node.methods) {
        for (AbstractInsnNode instruction : method.instructions) {
          if (instruction.getOpcode() == Opcodes.NEW) {
            found.add(Types.name(((TypeInsnNode) instruction).desc));
          }
        }
      }
    }
    found.removeIf(
        name ->
            ClassFile.has(file(name, use).node.access, Opcodes.ACC_ABSTRACT | Opcodes.ACC_INTERFACE)
                || (isJdk(name, use) && !name.equals(type))
                || !isSubtype(name, type, use));
    return List.copyOf(found);
  }

  private void addPermitted(String className, Set<String> found, Position use) {
    List<String> permitted = file(className, use).node.permittedSubclasses;
    if (found.add(className) && permitted != null) {
      permitted.forEach(name -> addPermitted(Types.name(name), found, use));
    }
  }

  private ClassFile file(String className, Position use) {
    synchronized (library) {
      return library.classFile(className, use);
    }
  }
}
