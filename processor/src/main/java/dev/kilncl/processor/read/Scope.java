package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The reading of one member: what it has found so far, and the classes that it can ask for. */
final class Scope {
  final Library library;
  final ClassFile owner;
  final Locator locator;
  final Locals locals = new Locals();
  final String id;
  private final List<Problem> problems = new ArrayList<>();
  private final List<Member.Reference> references = new ArrayList<>();
  private final Set<Dependency> dependencies = new LinkedHashSet<>();
  private final List<Position> unlocated = new ArrayList<>();
  private int ids;

  Scope(Library library, ClassFile owner, Locator locator, String id) {
    this.library = library;
    this.owner = owner;
    this.locator = locator;
    this.id = id;
  }

  /** An id for a lambda or an array in this member. */
  String newId() {
    return id + "$(" + ids++ + ")";
  }

  ClassFile classFile(String name, Position use) {
    return library.classes.get(name, use);
  }

  Type type(String descriptor, Position use) {
    return library.types.of(descriptor, use);
  }

  Hierarchy hierarchy(Position use) {
    return new Hierarchy(library.classes, dependencies, use);
  }

  void dependOn(ClassFile declaring, String member) {
    Hierarchy.note(declaring, member, dependencies);
  }

  /** The position of an instruction of another method, for a problem of this member. */
  Position locate(ClassFile declaring, MethodNode method, AbstractInsnNode instruction) {
    Locator other = library.locator(declaring, method);
    Position position = other.at(instruction);
    unlocated.addAll(other.unlocated());
    return position;
  }

  void refer(String member, Position use) {
    references.add(new Member.Reference(member, use));
  }

  /** Notes a refusal, so that the problems after it are found as well. */
  void note(Refusal refusal) {
    refusal.problem().ifPresent(problems::add);
  }

  List<Problem> problems() {
    return problems;
  }

  /** Drops all that was found, for one problem that says it better. */
  void refuseInstead(Refusal refusal) {
    problems.clear();
    references.clear();
    note(refusal);
  }

  Member finish(Function function) {
    Member.Home home =
        owner.isJdk
            ? Member.Home.JDK
            : owner.source == null ? Member.Home.LIBRARY : Member.Home.PROJECT;
    unlocated.addAll(locator.unlocated());
    return new Member(
        problems.isEmpty() ? function : function.withBody(List.of()),
        home,
        List.copyOf(problems),
        List.copyOf(references),
        dependencies,
        List.copyOf(unlocated));
  }
}
