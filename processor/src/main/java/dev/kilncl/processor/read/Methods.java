package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.LinkedKernel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;

/** Finds the methods that one program's host code calls, and notes those that it copies. */
public final class Methods {
  public final Classes classes;

  private final Library library;
  private final Set<Dependency> dependencies = new LinkedHashSet<>();
  private final Map<String, Optional<MethodCode>> found = new HashMap<>();

  public Methods(Library library) {
    this.library = library;
    classes = new Classes(library, dependencies);
  }

  /** Takes an internal name. Returns null if the class file or the method is missing. */
  public @Nullable MethodCode find(String owner, String name, String descriptor, Position use) {
    return found
        .computeIfAbsent(owner + "#" + name + descriptor, id -> read(owner, name + descriptor, use))
        .orElse(null);
  }

  private Optional<MethodCode> read(String owner, String member, Position use) {
    synchronized (library) {
      try {
        Hierarchy.Method method =
            new Hierarchy(library.classes, new HashSet<>(), use).findMethod(List.of(owner), member);
        return Optional.ofNullable(method)
            .map(own -> new MethodCode(library, own.owner(), own.node()));
      } catch (Refusal unreadable) {
        return Optional.empty();
      }
    }
  }

  /** The method that runs, if an instruction makes a lambda or a method reference. */
  public static @Nullable Handle lambdaTarget(AbstractInsnNode instruction) {
    return Lambdas.target(instruction);
  }

  public void noteCopy(MethodCode method) {
    method.addTo(dependencies);
  }

  public List<LinkedKernel.Copy> copies(Position program) {
    return library.copies(dependencies, program);
  }

  /**
   * Adds a class that the compiler has made up, unless there is one of its name.
   *
   * @param places what its line numbers stand for, from 1 on. The first is for declarations
   */
  public void define(byte[] bytes, List<Position> places) {
    synchronized (library) {
      library.classes.define(new ClassFile(bytes, true, null, places));
    }
  }
}
