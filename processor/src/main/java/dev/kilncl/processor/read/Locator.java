package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNullElse;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Reporter;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.source.Mark;
import dev.kilncl.processor.source.SourceMember;
import dev.kilncl.processor.source.Spot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Says where in the source a method's instructions come from, and what its variables are called.
 */
final class Locator {
  /** What the source or the debugging tables say of a variable. */
  record Declared(String name, @Nullable Primitive type) {}

  private final Reporter reporter;
  private final ClassFile owner;
  private final MethodNode method;
  private final @Nullable SourceMember source;
  private final String className;
  private final String name;
  private final int[] lines;
  private final @Nullable Mark[] marks;

  /** For each instruction, the last mark so far. */
  private final @Nullable Mark[] earlier;

  private final Map<Integer, List<LocalVariableNode>> variables = new HashMap<>();
  private final IdentityHashMap<Spot, Position> statements = new IdentityHashMap<>();
  private final List<Position> unlocated = new ArrayList<>();

  Locator(Reporter reporter, ClassFile owner, MethodNode method, @Nullable SourceMember source) {
    this.reporter = reporter;
    this.owner = owner;
    this.method = method;
    this.source = source;
    className = owner.binaryName();
    // A lambda's number depends on the release of javac.
    name =
        Lambdas.isBody(method)
            ? method.name.substring(0, method.name.lastIndexOf('$'))
            : method.name;
    lines = new int[method.instructions.size()];
    int index = 0;
    int line = 0;
    for (AbstractInsnNode node : method.instructions) {
      line = node instanceof LineNumberNode entry ? entry.line : line;
      lines[index++] = line;
    }
    marks = source == null ? new Mark[lines.length] : Marks.align(method, lines, source.marks());
    earlier = marks.clone();
    for (int i = 1; i < earlier.length; i++) {
      earlier[i] = earlier[i] == null ? earlier[i - 1] : earlier[i];
    }
    for (LocalVariableNode variable :
        requireNonNullElse(method.localVariables, List.<LocalVariableNode>of())) {
      variables.computeIfAbsent(variable.index, slot -> new ArrayList<>()).add(variable);
    }
  }

  private Locator(Locator other) {
    reporter = other.reporter;
    owner = other.owner;
    method = other.method;
    source = other.source;
    className = other.className;
    name = other.name.startsWith("lambda$") ? other.name : "lambda$" + other.name;
    lines = other.lines;
    marks = other.marks;
    earlier = other.earlier;
  }

  /** Returns one for the function of a method reference in this method. */
  Locator fork() {
    return new Locator(this);
  }

  boolean hasSource() {
    return source != null;
  }

  /** Hands over the positions that javac cannot show, since the last call. */
  List<Position> unlocated() {
    List<Position> positions = List.copyOf(unlocated);
    unlocated.clear();
    return positions;
  }

  Position declaration() {
    return source != null
        ? position(source.declaration(), source.declaration().line(), name)
        : position(null, Arrays.stream(lines).filter(n -> n > 0).findFirst().orElse(0), name);
  }

  /** The declaration of a field that this method sets. */
  Position field(String field, AbstractInsnNode store) {
    SourceMember declared = owner.source == null ? null : owner.source.members().get(field);
    return declared == null
        ? position(null, lines[index(store)], field)
        : position(declared.declaration(), declared.declaration().line(), field);
  }

  /** Where an error in an instruction is shown. */
  Position at(AbstractInsnNode instruction) {
    Mark mark = nearest(instruction);
    return mark == null
        ? position(null, lines[index(instruction)], name)
        : position(mark.spot(), mark.spot().line(), name);
  }

  /**
   * The frame of an exception that an instruction throws, with the line that the JVM would give.
   */
  Position frame(AbstractInsnNode instruction) {
    Mark mark = nearest(instruction);
    int line = lines[index(instruction)];
    return mark == null
        ? position(null, line, name)
        : position(mark.spot(), line > 0 ? line : mark.spot().line(), name);
  }

  /** The start of the statement that an instruction completes a part of. */
  Position statement(AbstractInsnNode instruction) {
    Mark mark = earlier[index(instruction)];
    if (mark == null) {
      return position(null, lines[index(instruction)], name);
    }
    Spot start = mark.statement().start();
    Position known = statements.get(start);
    if (known == null) {
      known = position(start, start.line(), name);
      statements.put(start, known);
    }
    return known;
  }

  /** Finds the source of the lambda that an instruction makes. */
  @Nullable SourceMember lambda(AbstractInsnNode instruction) {
    Mark mark = marks[index(instruction)];
    return mark == null ? null : mark.lambda();
  }

  /** The name of a parameter, counting from the last, since a compiler may add some in front. */
  @Nullable String parameter(int fromLast) {
    if (source != null) {
      int position = source.parameters().size() - 1 - fromLast;
      return position < 0 ? null : source.parameters().get(position);
    }
    int position = method.parameters == null ? -1 : method.parameters.size() - 1 - fromLast;
    return position < 0 ? null : method.parameters.get(position).name;
  }

  @Nullable Declared variable(Webs.Web web) {
    for (AbstractInsnNode use : web.uses) {
      int index = index(use);
      for (LocalVariableNode entry : variables.getOrDefault(web.slot, List.of())) {
        // A variable's range starts after its first store.
        int at = Bytecode.isStore(use.getOpcode()) ? index + 1 : index;
        if (index(entry.start) <= at && at <= index(entry.end)) {
          return new Declared(entry.name, Types.primitive(entry.desc));
        }
      }
      Mark mark = marks[index];
      if (mark != null) {
        return new Declared(mark.name(), mark.type());
      }
    }
    return null;
  }

  /** An instruction's own mark, or else that of what uses its value or, for a jump, makes it. */
  private @Nullable Mark nearest(AbstractInsnNode instruction) {
    int index = index(instruction);
    Mark before = earlier[index];
    Mark after = later(index);
    boolean isElsewhere =
        after == null || (lines[index] > 0 && !after.statement().spans(lines[index]));
    return before != null && (isElsewhere || !Bytecode.labels(instruction).isEmpty())
        ? before
        : after;
  }

  private @Nullable Mark later(int index) {
    for (int i = index; source != null && i < marks.length; i++) {
      if (marks[i] != null) {
        return marks[i];
      }
    }
    return null;
  }

  private int index(AbstractInsnNode instruction) {
    return method.instructions.indexOf(instruction);
  }

  private Position position(@Nullable Spot spot, int line, String member) {
    if (!owner.places.isEmpty()) {
      return owner.places.get(Math.max(line, 1) - 1);
    }
    Spot shown = spot == null && source != null ? source.declaration() : spot;
    Position position =
        new Position(
            className,
            member,
            owner.sourceFile(),
            line == 0 && shown != null ? shown.line() : line);
    if (shown == null) {
      unlocated.add(position);
    } else {
      reporter.locate(position, shown.tree());
    }
    return position;
  }
}
