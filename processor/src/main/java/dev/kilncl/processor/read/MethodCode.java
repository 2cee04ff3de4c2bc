package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Variable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** A method's instructions as they stand in its class file, which nobody may change. */
public final class MethodCode {
  public final MethodNode node;

  /** The internal name of its class. */
  public final String owner;

  private final Library library;
  private final ClassFile file;
  private @Nullable Locator locator;

  MethodCode(Library library, ClassFile file, MethodNode node) {
    this.library = library;
    this.file = file;
    this.node = node;
    owner = file.node.name;
  }

  public String id() {
    return file.id(node.name + node.desc);
  }

  public boolean isJdk() {
    return file.isJdk;
  }

  public boolean hasSource() {
    return file.source != null;
  }

  /** Whether it has code, which no lock surrounds. */
  public boolean isPlain() {
    return !ClassFile.has(node.access, Opcodes.ACC_SYNCHRONIZED) && node.instructions.size() > 0;
  }

  /** Whether no class overrides it. */
  public boolean isFinal() {
    return file.isFinal()
        || ClassFile.has(node.access, Opcodes.ACC_FINAL | Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC);
  }

  public Position declaration() {
    synchronized (library) {
      return locator().declaration();
    }
  }

  public Position position(AbstractInsnNode instruction) {
    synchronized (library) {
      return locator().frame(instruction);
    }
  }

  /** The names of its parameters, with that of its object first if it has one. */
  public List<String> parameterNames() {
    Function function = library.get(id(), declaration()).function();
    return function.parameters().stream().map(Variable::name).toList();
  }

  /** The same for a static method in the sources, whatever its body holds. */
  public List<String> declaredNames() {
    synchronized (library) {
      int count = Types.parameters(node.desc).size();
      return IntStream.range(0, count)
          .mapToObj(p -> Objects.requireNonNullElse(locator().parameter(count - 1 - p), "argument"))
          .toList();
    }
  }

  void addTo(Set<Dependency> dependencies) {
    Hierarchy.note(file, node.name + node.desc, dependencies);
  }

  private Locator locator() {
    if (locator == null) {
      locator = library.locator(file, node);
    }
    return locator;
  }
}
