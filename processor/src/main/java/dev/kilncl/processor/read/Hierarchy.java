package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.intrinsic.Intrinsics;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/** Looks members up through superclasses and interfaces, and notes where it has looked. */
final class Hierarchy {
  /** A method, and the class that declares it. */
  record Method(ClassFile owner, MethodNode node) {
    String id() {
      return owner.id(node.name + node.desc);
    }

    boolean is(int flags) {
      return ClassFile.has(node.access, flags);
    }
  }

  private final ClassPath classes;
  private final Set<Dependency> dependencies;
  private final Position use;

  Hierarchy(ClassPath classes, Set<Dependency> dependencies, Position use) {
    this.classes = classes;
    this.dependencies = dependencies;
    this.use = use;
  }

  /** The JDK and Kiln's API keep their meaning from release to release. */
  static void note(ClassFile owner, String member, Set<Dependency> dependencies) {
    if (!owner.isJdk && !Intrinsics.isApi(owner.binaryName())) {
      dependencies.add(new Dependency(owner.binaryName(), member));
    }
  }

  /** Finds the method that a class declares or inherits (JVMS 5.4.3.3), or refuses its use. */
  Method method(String className, String member) {
    Method found = findMethod(List.of(className), member);
    if (found == null) {
      throw missing(className, member.substring(0, member.indexOf('(')));
    }
    return found;
  }

  /** The same for a class that has nothing but these supertypes. */
  @Nullable Method findMethod(List<String> supertypes, String member) {
    Method best = null;
    for (String name : supertypes) {
      for (ClassFile owner : lineage(name, member, type -> type.method(member) != null)) {
        MethodNode node = owner.method(member);
        Method method = node == null ? null : new Method(owner, node);
        boolean isHidden =
            method != null
                && !owner.node.name.equals(name)
                && owner.isInterface()
                && method.is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE);
        if (method != null && !isHidden && (best == null || overrides(method, best))) {
          best = method;
        }
      }
    }
    return best;
  }

  private boolean overrides(Method method, Method other) {
    if (!other.owner().isInterface()) {
      return false;
    }
    return isSubtype(method.owner().node.name, other.owner().node.name)
        || (other.is(Opcodes.ACC_ABSTRACT)
            && !isSubtype(other.owner().node.name, method.owner().node.name));
  }

  /** Finds the class that declares a field. */
  ClassFile fieldOwner(String className, String name) {
    for (ClassFile owner : lineage(className, name, type -> type.field(name) != null)) {
      if (owner.field(name) != null) {
        return owner;
      }
    }
    throw missing(className, name);
  }

  boolean isSubtype(String className, String supertype) {
    Predicate<ClassFile> isIt = type -> type.node.name.equals(supertype);
    return lineage(className, "", isIt).stream().anyMatch(isIt);
  }

  /** Lists a class, its superclasses up to the first that has a member, or else also interfaces. */
  private List<ClassFile> lineage(String className, String member, Predicate<ClassFile> hasIt) {
    List<ClassFile> found = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (String name = className; name != null && seen.add(name); ) {
      ClassFile type = visit(name, member, found);
      if (hasIt.test(type)) {
        return found;
      }
      name = type.node.superName;
    }
    for (int i = 0; i < found.size(); i++) {
      for (String name : found.get(i).node.interfaces) {
        if (seen.add(name)) {
          visit(name, member, found);
        }
      }
    }
    return found;
  }

  private ClassFile visit(String name, String member, List<ClassFile> found) {
    ClassFile type = classes.get(name, use);
    note(type, member, dependencies);
    found.add(type);
    return type;
  }

  private Refusal missing(String className, String name) {
    return new Refusal(
        Code.LIBRARY,
        "The class file of " + ClassFile.binaryName(className) + " has no " + name,
        use);
  }
}
