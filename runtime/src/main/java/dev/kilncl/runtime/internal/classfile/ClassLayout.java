package dev.kilncl.runtime.internal.classfile;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the parts of a class file are (JVMS 4). It decodes only what it is asked for, since a first
 * launch waits for it. A damaged file gives an unchecked exception.
 */
final class ClassLayout {
  /**
   * A field or a method.
   *
   * @param attributes where its count of attributes is
   */
  record Member(int access, String name, String descriptor, int attributes) {}

  static final int UTF8 = 1;
  static final int INTEGER = 3;
  static final int FLOAT = 4;
  static final int LONG = 5;
  static final int DOUBLE = 6;
  static final int CLASS = 7;
  static final int STRING = 8;
  static final int FIELD = 9;
  static final int METHOD = 10;
  static final int INTERFACE_METHOD = 11;
  static final int NAME_AND_TYPE = 12;
  static final int METHOD_HANDLE = 15;
  static final int METHOD_TYPE = 16;
  static final int DYNAMIC = 17;
  static final int INVOKE_DYNAMIC = 18;
  private static final int MODULE = 19;
  private static final int PACKAGE = 20;

  final ByteBuffer bytes;
  final List<Member> fields = new ArrayList<>();
  final List<Member> methods = new ArrayList<>();

  /** Where the access flags are, which the class, its superclass and its interfaces follow. */
  final int header;

  private final int[] constants;
  private final int attributes;

  ClassLayout(byte[] file) {
    bytes = ByteBuffer.wrap(file);
    constants = new int[u2(8)];
    int at = 10;
    for (int index = 1; index < constants.length; index++) {
      constants[index] = at + 1;
      int tag = u1(at++);
      index += tag == LONG || tag == DOUBLE ? 1 : 0;
      at +=
          switch (tag) {
            case UTF8 -> 2 + u2(at);
            case CLASS, STRING, METHOD_TYPE, MODULE, PACKAGE -> 2;
            case METHOD_HANDLE -> 3;
            case INTEGER, FLOAT, FIELD, METHOD, INTERFACE_METHOD -> 4;
            case NAME_AND_TYPE, DYNAMIC, INVOKE_DYNAMIC -> 4;
            case LONG, DOUBLE -> 8;
            default -> throw new IllegalArgumentException("a constant of the unknown kind " + tag);
          };
    }
    header = at;
    attributes = readMembers(readMembers(header + 8 + 2 * u2(header + 6), fields), methods);
  }

  private int readMembers(int start, List<Member> members) {
    int at = start + 2;
    for (int left = u2(start); left > 0; left--) {
      members.add(new Member(u2(at), text(u2(at + 2)), text(u2(at + 4)), at + 6));
      int count = u2(at + 6);
      for (at += 8; count > 0; count--) {
        at += 6 + bytes.getInt(at + 2);
      }
    }
    return at;
  }

  int u1(int at) {
    return bytes.get(at) & 0xff;
  }

  int u2(int at) {
    return bytes.getChar(at);
  }

  int tag(int constant) {
    return u1(constants[constant] - 1);
  }

  /** Where a constant's content is. */
  int offset(int constant) {
    return constants[constant];
  }

  String text(int constant) {
    int at = constants[constant];
    try {
      return new DataInputStream(new ByteArrayInputStream(bytes.array(), at, 2 + u2(at))).readUTF();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The binary name of the class whose constant is named at an offset. */
  String className(int at) {
    return text(u2(offset(u2(at)))).replace('/', '.');
  }

  String name() {
    return className(header + 2);
  }

  /** The name of the field or method that a constant refers to. */
  String memberName(int reference) {
    return text(u2(offset(u2(offset(reference) + 2))));
  }

  /** The name and the descriptor of the method that a constant refers to. */
  String methodKey(int reference) {
    return memberName(reference).concat(text(u2(offset(u2(offset(reference) + 2)) + 2)));
  }

  /** Finds a field by its name, or a method by its name and descriptor. */
  @Nullable Member member(String key) {
    boolean isMethod = key.indexOf('(') >= 0;
    for (Member member : isMethod ? methods : fields) {
      if (key.equals(isMethod ? member.name().concat(member.descriptor()) : member.name())) {
        return member;
      }
    }
    return null;
  }

  /** Where the content of one of the class's attributes is, or 0. */
  int attribute(String name) {
    return attribute(attributes, name);
  }

  /** The same among the attributes whose count is at an offset. */
  int attribute(int table, String name) {
    int at = table + 2;
    for (int left = u2(table); left > 0; left--) {
      if (text(u2(at)).equals(name)) {
        return at + 6;
      }
      at += 6 + bytes.getInt(at + 2);
    }
    return 0;
  }
}
