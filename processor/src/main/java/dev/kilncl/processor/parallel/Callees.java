package dev.kilncl.processor.parallel;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.read.MethodCode;
import dev.kilncl.processor.read.Methods;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Says what the methods that host code calls do, through all that they call in turn. */
final class Callees {
  /** Past so many methods, host code is taken to do anything but run a parallel stream. */
  private static final int MAX_METHODS = 2000;

  /** The JDK's methods that change nothing which a program could be asked about. */
  private static final Pattern QUIET =
      Pattern.compile(
          "java/lang/(Math|StrictMath)\\.(?!random).*"
              + "|java/lang/(Boolean|Byte|Short|Character|Integer|Long|Float|Double|Enum)\\..*"
              + "|java/lang/String\\.(?!getChars|getBytes).*"
              + "|java/lang/(Object|Record|\\w*(Exception|Error))\\.<init>"
              + "|java/util/Objects\\.(requireNonNull|check).*"
              + "|java/util/Optional\\w*\\.(of|ofNullable|empty)"
              + "|dev/kilncl/kernel/FloatMath\\..*");

  private static final Pattern LEAVES =
      Pattern.compile(
          "Ljava/(lang/(String|Boolean|Byte|Short|Character|Integer|Long|Float|Double)"
              + "|util/(Locale|UUID|logging/Level)|(time|math)/.*|net/URI|io/File|nio/file/Path);");

  /** What some code may do. */
  enum Trait {
    /** Runs a parallel stream. */
    PARALLEL,
    /** Loads from an array. */
    LOADS,
    /** Stores into an array. */
    STORES,
    /** Has any other effect. */
    ACTS
  }

  private final Methods methods;
  private final Position use;
  private final Map<String, Set<Trait>> known = new HashMap<>();

  /** The static fields that the code so far reads, if they could lead to an array. */
  private final Set<String> statics = new TreeSet<>();

  Callees(Methods methods, Position use) {
    this.methods = methods;
    this.use = use;
  }

  static boolean isParallel(String owner, String name) {
    return (name.equals("parallel") && owner.startsWith("java/util/stream/"))
        || name.equals("parallelStream")
        || (name.startsWith("parallel") && owner.equals("java/util/Arrays"));
  }

  /** Whether it makes a stream from a spliterator, which its last argument may make parallel. */
  static boolean isSupport(AbstractInsnNode code) {
    return code instanceof MethodInsnNode call
        && call.owner.equals("java/util/stream/StreamSupport");
  }

  /** Whether a type's values lead to none of the user's code and arrays. */
  static boolean isLeaf(Type type) {
    return type.getSort() < Type.ARRAY || LEAVES.matcher(type.getDescriptor()).matches();
  }

  private static boolean takesObjects(String descriptor) {
    return !Stream.of(Type.getArgumentTypes(descriptor)).allMatch(Callees::isLeaf);
  }

  /** Whether it has the JDK call methods of objects, such as {@code toString}. */
  static boolean showsObjects(AbstractInsnNode code) {
    return code instanceof InvokeDynamicInsnNode site
        ? site.bsm.getOwner().matches("java/lang/.*/(StringConcatFactory|ObjectMethods)")
            && takesObjects(site.desc)
        : code instanceof MethodInsnNode call
            && call.owner.equals("java/lang/String")
            && !call.name.equals("equals")
            && takesObjects(call.desc);
  }

  /** The method that a call names, if there is one outside the JDK or among the stand-ins. */
  @Nullable MethodCode find(AbstractInsnNode code) {
    if (!(code instanceof MethodInsnNode call)
        || call.owner.startsWith("[")
        || call.owner.equals(Cursor.RUNTIME)) {
      return null;
    }
    boolean isReadable =
        !call.owner.startsWith("java/")
            || (call.owner.equals("java/util/Arrays") && call.name.equals("setAll"));
    MethodCode method = isReadable ? methods.find(call.owner, call.name, call.desc, use) : null;
    return method == null || (method.isJdk() && !method.owner.equals(call.owner)) ? null : method;
  }

  /** The same if no other method can run in its place. */
  @Nullable MethodCode exact(AbstractInsnNode code) {
    MethodCode method = find(code);
    return method != null
            && method.isPlain()
            && (method.isFinal() || code.getOpcode() == Opcodes.INVOKESPECIAL)
        ? method
        : null;
  }

  static MethodInsnNode call(Handle target) {
    int opcode =
        switch (target.getTag()) {
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
          case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
          default -> Opcodes.INVOKESPECIAL;
        };
    return new MethodInsnNode(
        opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
  }

  /** Takes a call, or an instruction that makes a lambda. */
  Set<Trait> traits(AbstractInsnNode code) {
    Handle target = Methods.lambdaTarget(code);
    MethodInsnNode call = target != null ? call(target) : (MethodInsnNode) code;
    return known.computeIfAbsent(
        call.getOpcode() + call.owner + "." + call.name + call.desc, id -> search(call));
  }

  private Set<Trait> search(MethodInsnNode first) {
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    Set<String> seen = new HashSet<>();
    Deque<MethodInsnNode> open = new ArrayDeque<>(List.of(first));
    while (!open.isEmpty() && seen.size() < MAX_METHODS) {
      MethodInsnNode call = open.removeFirst();
      if (isParallel(call.owner, call.name)) {
        traits.add(Trait.PARALLEL);
      }
      if (QUIET.matcher(call.owner + "." + call.name).matches()) {
        continue;
      }
      MethodCode method = find(call);
      if (exact(call) == null) {
        traits.add(Trait.ACTS);
      }
      if (method != null && seen.add(method.id())) {
        method.node.instructions.forEach(node -> visit(node, call.name, traits, open));
      }
    }
    if (!open.isEmpty()) {
      traits.add(Trait.ACTS);
    }
    return traits;
  }

  /** Takes any instruction. */
  void noteStatic(AbstractInsnNode node) {
    if (node instanceof FieldInsnNode field
        && field.getOpcode() == Opcodes.GETSTATIC
        && field.desc.length() > 1
        && !field.desc.equals("Ljava/lang/String;")
        && !field.name.startsWith("$")
        && !methods.classes.isJdk(field.owner, use)) {
      statics.add(field.owner.replace('/', '.') + "." + field.name + ";");
    }
  }

  /** Returns them as the runtime takes them. */
  String statics() {
    return String.join("", statics);
  }

  private void visit(
      AbstractInsnNode node, String method, Set<Trait> traits, Deque<MethodInsnNode> open) {
    int opcode = node.getOpcode();
    Handle target = Methods.lambdaTarget(node);
    noteStatic(node);
    if (isSupport(node) && node.getPrevious().getOpcode() == Opcodes.ICONST_1) {
      traits.add(Trait.PARALLEL);
    }
    if (showsObjects(node)) {
      traits.add(Trait.LOADS);
    }
    if (node instanceof MethodInsnNode call) {
      open.add(call);
    } else if (target != null) {
      open.add(call(target));
    } else if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD) {
      traits.add(Trait.LOADS);
    } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
      traits.add(Trait.STORES);
    } else if (opcode == Opcodes.PUTSTATIC
        || opcode == Opcodes.MONITORENTER
        || (opcode == Opcodes.PUTFIELD && !method.equals("<init>"))) {
      traits.add(Trait.ACTS);
    }
  }
}
