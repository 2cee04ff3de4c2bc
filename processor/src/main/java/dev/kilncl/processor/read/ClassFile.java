package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNullElse;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.source.SourceClass;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** A parsed class file. */
final class ClassFile {
  private static final int MAJOR_VERSION_OFFSET = 6;

  final ClassNode node = new ClassNode();
  final byte[] bytes;
  final boolean isJdk;
  final @Nullable SourceClass source;

  /** For a class that the compiler has made up, what its line numbers stand for. */
  final List<Position> places;

  private final Map<String, MethodNode> methods = new HashMap<>();
  private final Map<String, FieldNode> fields = new HashMap<>();

  /** Throws an unchecked exception if the bytes are no class file that ASM can read. */
  ClassFile(byte[] bytes, boolean isJdk, @Nullable SourceClass source, List<Position> places) {
    this.places = places;
    this.bytes = bytes;
    this.isJdk = isJdk;
    this.source = source;
    // ASM refuses any version that it does not know, although most add nothing to the format.
    byte[] known = bytes.clone();
    ByteBuffer.wrap(known).putShort(MAJOR_VERSION_OFFSET, (short) Opcodes.V17);
    new ClassReader(known).accept(node, ClassReader.SKIP_FRAMES);
    for (MethodNode method : node.methods) {
      methods.put(method.name + method.desc, method);
    }
    for (FieldNode field : node.fields) {
      fields.put(field.name, field);
    }
  }

  static String binaryName(String internalName) {
    return internalName.replace('/', '.');
  }

  /** A class's name without its package and the classes around it. */
  static String simpleName(String name) {
    int start = Math.max(name.lastIndexOf('/'), name.lastIndexOf('.')) + 1;
    String inner = name.substring(Math.max(start, name.lastIndexOf('$') + 1));
    String named = inner.replaceFirst("^\\d+", "");
    return named.isEmpty() ? name.substring(start) : named;
  }

  /** Names a method or a field as messages do: {@code Blas.saxpy}. */
  static String display(String owner, String member) {
    return member.equals("<init>")
        ? "The constructor of " + simpleName(owner)
        : simpleName(owner) + "." + member;
  }

  static boolean has(int access, int flags) {
    return (access & flags) != 0;
  }

  String binaryName() {
    return binaryName(node.name);
  }

  /** Names a member among those of all classes. */
  String id(String member) {
    return binaryName() + "#" + member;
  }

  /** Takes a name and a descriptor. */
  @Nullable MethodNode method(String member) {
    return methods.get(member);
  }

  @Nullable FieldNode field(String name) {
    return fields.get(name);
  }

  /** The top-level class around this one, where the class file says. */
  String nestHost() {
    return requireNonNullElse(node.nestHostClass, node.name);
  }

  boolean isInterface() {
    return has(node.access, Opcodes.ACC_INTERFACE);
  }

  boolean isFinal() {
    return has(node.access, Opcodes.ACC_FINAL);
  }

  boolean isRecord() {
    return "java/lang/Record".equals(node.superName);
  }

  boolean isEnum() {
    return "java/lang/Enum".equals(node.superName);
  }

  /** The fields that it declares for each object. */
  List<FieldName> instanceFields() {
    List<FieldName> found = new ArrayList<>();
    for (FieldNode field : node.fields) {
      if (!has(field.access, Opcodes.ACC_STATIC)) {
        found.add(new FieldName(binaryName(), field.name, field.desc));
      }
    }
    return found;
  }

  /** The instructions of the static initialiser. */
  List<AbstractInsnNode> initialiser() {
    MethodNode method = method("<clinit>()V");
    return method == null ? List.of() : Bytecode.instructions(method);
  }

  String sourceFile() {
    return source != null ? source.file() : requireNonNullElse(node.sourceFile, "Unknown Source");
  }
}
