package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.diagnostics.Reporter;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.source.SourceMap;
import dev.kilncl.processor.source.SourceMember;
import dev.kilncl.runtime.internal.classfile.Fingerprints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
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
  private record Static(StaticField field, Set<Dependency> dependencies) {}

  final ClassPath classes;
  final Types types;
  final Reporter reporter;
  private final Map<String, Member> members = new HashMap<>();
  private final Map<String, LambdaClass> lambdas = new HashMap<>();
  private final Map<ClassFile, StaticValues> statics = new HashMap<>();
  private final Map<FieldName, Static> fields = new HashMap<>();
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
    if (method == null) {
      throw new Refusal(
          Code.LIBRARY, "The class file of " + owner.binaryName() + " has no " + name, use);
    }
    Scope scope = new Scope(this, owner, locator(owner, method), id);
    scope.dependOn(owner, name);
    return scope.finish(MethodReader.method(scope, method));
  }

  /** Returns the id of what stands in for a function with so many arguments, or else its own. */
  public synchronized String standIn(String id, int arguments, Position use) {
    return StandIns.replace(id, arguments, classes, use);
  }

  /** The same for a call on one of the stand-ins' objects. */
  public synchronized StandIns.Method standIn(ObjectOp.Dispatch call, Position use) {
    return StandIns.method(call, classes, use);
  }

  /** Dependencies are added where the answer rests on them. */
  public synchronized StaticField staticField(
      FieldName name, Position use, Set<Dependency> dependencies) {
    Static known = fields.get(name);
    if (known == null) {
      Set<Dependency> own = new LinkedHashSet<>();
      known = new Static(readStatic(name, use, own), own);
      fields.put(name, known);
    }
    dependencies.addAll(known.dependencies());
    return known.field();
  }

  private StaticField readStatic(FieldName name, Position use, Set<Dependency> dependencies) {
    ClassFile owner = classFile(name.owner(), use);
    FieldNode field = requireNonNull(owner.field(name.name()));
    MethodNode initialiser = owner.method("<clinit>()V");
    if (!ClassFile.has(field.access, Opcodes.ACC_FINAL) || initialiser == null) {
      return new StaticField(field);
    }
    try {
      if (!statics.containsKey(owner)) {
        statics.put(owner, new StaticValues(this, owner, initialiser));
      }
      return requireNonNull(statics.get(owner)).read(field, dependencies);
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

  /** Returns null for any other name than a lambda's id. */
  @Nullable LambdaClass lambda(String name) {
    return lambdas.get(name);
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

  ClassFile classFile(String binaryName, Position use) {
    return classes.get(binaryName.replace('.', '/'), use);
  }
}
