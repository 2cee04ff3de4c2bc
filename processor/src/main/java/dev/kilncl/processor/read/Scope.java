package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Type;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The reading of one member: what it has found so far, and the classes that it can ask for. */
final class Scope {
  final Library library;
  final ClassFile owner;
  final Locator locator;
  final Locals locals = new Locals();
  final String id;
  private @Nullable Problem problem;
  private final Set<Dependency> dependencies = new LinkedHashSet<>();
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

  /** Gives up on the whole member. */
  void refuse(Refusal refusal) {
    problem = refusal.problem();
  }

  boolean isRefused() {
    return problem != null;
  }

  Set<Dependency> dependencies() {
    return dependencies;
  }

  Member finish(Function function) {
    Member.Home home =
        owner.isJdk
            ? Member.Home.JDK
            : owner.source == null ? Member.Home.LIBRARY : Member.Home.PROJECT;
    return new Member(function, home, problem, dependencies, locator.unlocated());
  }
}
