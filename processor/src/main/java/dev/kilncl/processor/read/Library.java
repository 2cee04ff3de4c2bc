package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.diagnostics.Reporter;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.source.SourceMap;
import dev.kilncl.processor.source.SourceMember;
import dev.kilncl.runtime.internal.classfile.Fingerprints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/**
 * All the code that a compilation can see: its own, its libraries' and the JDK's. A member is read
 * when it is first asked for. Threads may share this, and are served one at a time.
 */
public final class Library {
  final ClassPath classes;
  final Types types;
  final Reporter reporter;
  private final Map<String, Member> members = new HashMap<>();
  private final Map<String, LambdaClass> lambdas = new HashMap<>();
  private final Map<ClassFile, StaticValues> statics = new HashMap<>();
  private final Fingerprints fingerprints;

  /** The reporter is told which tree each position stands for. */
  public Library(ClassFinder finder, SourceMap sources, Reporter reporter) {
    this.classes = new ClassPath(finder, sources);
    this.types = new Types(classes);
    this.reporter = reporter;
    this.fingerprints =
        new Fingerprints(name -> classFile(name, new Position(name, "", "", 0)).bytes);
  }

  /** Finds a member that the code at {@code use} needs, or refuses that code. */
  public synchronized Member get(String id, Position use) {
    Member member = members.get(id);
    if (member == null) {
      member = read(id, use);
      members.put(id, member);
    }
    return member;
  }

  private Member read(String id, Position use) {
    int mark = id.indexOf('#');
    ClassFile owner = classFile(id.substring(0, mark), use);
    String name = id.substring(mark + 1);
    MethodNode method = owner.method(name);
    if (method != null) {
      Scope scope = new Scope(this, owner, locator(owner, method), id);
      return scope.finish(MethodReader.method(scope, method));
    }
    FieldNode field = owner.field(name);
    MethodNode initialiser = owner.method("<clinit>()V");
    if (field == null) {
      throw new Refusal(
          Code.LIBRARY, "The class file of " + owner.binaryName() + " has no " + name, use);
    } else if (initialiser == null) {
      throw FieldInstructions.refusal(owner, field, use);
    }
    try {
      if (!statics.containsKey(owner)) {
        statics.put(owner, new StaticValues(this, owner, initialiser));
      }
      return requireNonNull(statics.get(owner)).read(field);
    } catch (AnalyzerException e) {
      throw Values.unusual(use);
    }
  }

  /** Finds the source of a method, also where it is the body of a lambda in another. */
  Locator locator(ClassFile owner, MethodNode method) {
    SourceMember source =
        owner.source == null ? null : owner.source.members().get(method.name + method.desc);
    if (owner.source != null && Lambdas.isBody(method)) {
      for (MethodNode outer : owner.node.methods) {
        for (AbstractInsnNode instruction : outer.instructions) {
          Handle target = Lambdas.target(instruction);
          if (source == null && target != null && target.getName().equals(method.name)) {
            source = locator(owner, outer).lambda(instruction);
          }
        }
      }
    }
    return new Locator(reporter, owner, method, source);
  }

  void addLambda(Member function, LambdaClass type) {
    members.put(function.function().id(), function);
    lambdas.put(function.function().id(), type);
  }

  /**
   * Returns the id of the function that a call runs, given its receiver's own type.
   *
   * @param dependencies takes what the answer rests on
   */
  public synchronized String select(
      Expr.Dispatch call, Type receiver, Set<Dependency> dependencies) {
    Position at = call.position();
    String name = className(receiver);
    if (name == null) {
      throw new Refusal(
          Code.DYNAMIC,
          "Only a record, an enum or a lambda can be called through an interface",
          at);
    }
    LambdaClass lambda = lambdas.get(name);
    if (lambda != null && lambda.methods().contains(call.method())) {
      return name;
    }
    Hierarchy.Method method =
        new Hierarchy(classes, dependencies, at).findMethod(supertypes(name), call.method());
    String simpleName = call.method().substring(0, call.method().indexOf('('));
    if (method == null || (method.is(Opcodes.ACC_ABSTRACT) && !(receiver instanceof EnumType))) {
      throw new Refusal(Code.DYNAMIC, "This value's class has no method " + simpleName, at);
    } else if (receiver instanceof EnumType
        && !method.is(Opcodes.ACC_FINAL)
        && !classFile(name, at).isFinal()) {
      String text = "An enum's constants may override " + ClassFile.display(name, simpleName);
      throw new Refusal(Code.DYNAMIC, text, at);
    }
    return method.id();
  }

  /** Whether a cast succeeds, given its operand's own type. */
  public synchronized boolean succeeds(Expr.Cast cast, Type type, Set<Dependency> dependencies) {
    String name = className(type);
    Hierarchy hierarchy = new Hierarchy(classes, dependencies, cast.position());
    return name != null
        && supertypes(name).stream()
            .anyMatch(own -> hierarchy.isSubtype(own, cast.className().replace('.', '/')));
  }

  private static @Nullable String className(Type type) {
    return type instanceof RecordType record
        ? record.name()
        : type instanceof EnumType constants ? constants.name() : null;
  }

  private List<String> supertypes(String className) {
    LambdaClass lambda = lambdas.get(className);
    return lambda == null ? List.of(className.replace('.', '/')) : lambda.interfaces();
  }

  /** Takes the fingerprints of what a kernel depends on outside the top-level class around it. */
  public synchronized List<LinkedKernel.Copy> copies(
      Set<Dependency> dependencies, Position kernel) {
    String home = classFile(kernel.className(), kernel).nestHost();
    List<LinkedKernel.Copy> found = new ArrayList<>();
    for (Dependency dependency : dependencies) {
      if (!classFile(dependency.className(), kernel).nestHost().equals(home)) {
        String hash = fingerprints.of(dependency.className(), dependency.member());
        found.add(new LinkedKernel.Copy(dependency.className(), dependency.member(), hash));
      }
    }
    return found;
  }

  private ClassFile classFile(String binaryName, Position use) {
    return classes.get(binaryName.replace('.', '/'), use);
  }
}
