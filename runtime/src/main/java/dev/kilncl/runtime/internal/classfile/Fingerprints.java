package dev.kilncl.runtime.internal.classfile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Takes the fingerprints that {@code docs/formats.md} describes. Users' jars hold them, so what
 * goes into one cannot change.
 */
public final class Fingerprints {
  /** Where the class files come from. */
  public interface Source {
    /** Takes a binary name, and throws if there is no such class. */
    byte[] read(String className);
  }

  /** {@code private}, {@code static}, {@code final} and {@code synchronized}. */
  private static final int MEMBER_FLAGS = 0x3a;

  private static final int FINAL = 0x10;

  private final Source source;
  private final Map<String, ClassLayout> classes = new HashMap<>();

  public Fingerprints(Source source) {
    this.source = source;
  }

  /**
   * Returns the fingerprint of a member, also of one that the class does not have. A damaged class
   * file gives an unchecked exception.
   *
   * @param member a method's name and descriptor, or a field's name
   */
  public String of(String className, String member) {
    ClassLayout owner = layout(className);
    ClassLayout.Member found = owner.member(member);
    Digest digest = new Digest(this);
    digest.add(owner.u2(owner.header) & FINAL);
    if (found == null) {
      addSupertypes(owner, digest);
    } else {
      digest.add(found.access() & MEMBER_FLAGS);
      if (found.descriptor().startsWith("(")) {
        digest.addMethod(owner, found);
      } else {
        addField(owner, found, digest);
      }
    }
    return digest.hex();
  }

  ClassLayout layout(String className) {
    ClassLayout layout = classes.get(className);
    if (layout == null) {
      layout = new ClassLayout(source.read(className));
      classes.put(className, layout);
    }
    return layout;
  }

  private static void addSupertypes(ClassLayout owner, Digest digest) {
    digest.addConstant(owner, owner.u2(owner.header + 4));
    for (int i = 0; i < owner.u2(owner.header + 6); i++) {
      digest.addConstant(owner, owner.u2(owner.header + 8 + 2 * i));
    }
  }

  /**
   * Adds the code that sets a field. Any code that gets an array could change it, and counts too.
   */
  private void addField(ClassLayout owner, ClassLayout.Member field, Digest digest) {
    int value = owner.attribute(field.attributes(), "ConstantValue");
    if (value != 0) {
      digest.addConstant(owner, owner.u2(value));
    }
    boolean isArray = field.descriptor().startsWith("[");
    for (ClassLayout user : isArray ? nest(owner) : List.of(owner)) {
      for (ClassLayout.Member method : user.methods) {
        boolean isInitialiser = method.name().equals("<clinit>");
        int attribute = isInitialiser || isArray ? user.attribute(method.attributes(), "Code") : 0;
        if (attribute != 0) {
          addUses(new Code(user, attribute), isInitialiser, owner, field, digest);
        }
      }
    }
  }

  /** Adds a method that uses the field, or of a static initialiser the stretches that do. */
  private static void addUses(
      Code code,
      boolean isInitialiser,
      ClassLayout owner,
      ClassLayout.Member field,
      Digest digest) {
    int start = 0;
    boolean isUsed = false;
    for (int i = 0; i < code.size(); i++) {
      int opcode = code.opcode(i);
      if (opcode == Code.PUTSTATIC
          || (opcode == Code.GETSTATIC && field.descriptor().startsWith("["))) {
        int reference = code.constant(i);
        isUsed |=
            code.owner.memberName(reference).equals(field.name())
                && code.owner.className(code.owner.offset(reference)).equals(owner.name());
      }
      if (i == code.size() - 1 || (isInitialiser && opcode == Code.PUTSTATIC)) {
        digest.addCode(code, start, isUsed ? i + 1 : start);
        start = i + 1;
        isUsed = false;
      }
    }
  }

  /** The classes that can name the private members of one, in the order of their names. */
  private List<ClassLayout> nest(ClassLayout member) {
    int named = member.attribute("NestHost");
    ClassLayout host = named == 0 ? member : layout(member.className(named));
    Set<String> names = new TreeSet<>(List.of(host.name()));
    int members = host.attribute("NestMembers");
    for (int i = 0; members != 0 && i < host.u2(members); i++) {
      names.add(host.className(members + 2 + 2 * i));
    }
    List<ClassLayout> nest = new ArrayList<>();
    for (String name : names) {
      nest.add(layout(name));
    }
    return nest;
  }
}
