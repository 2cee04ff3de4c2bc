package dev.kilncl.runtime.internal.classfile;

import java.util.HashMap;
import java.util.Map;

/**
 * The table through which javac switches on an enum. Its keys, and the number of the class that
 * holds it, depend on the other code in the file.
 */
final class SwitchMap {
  private static final int ICONST_0 = 3;
  private static final int BIPUSH = 16;
  private static final int SIPUSH = 17;
  private static final int IALOAD = 46;
  private static final int INVOKEVIRTUAL = 182;

  private SwitchMap() {}

  static boolean isFetchedBy(Code code, int instruction) {
    return code.opcode(instruction) == Code.GETSTATIC
        && code.owner.memberName(code.constant(instruction)).startsWith("$SwitchMap$");
  }

  /** Whether a switch's selector is {@code table[value.ordinal()]}. */
  static boolean isLookedUpFor(Code code, int instruction) {
    return instruction >= 2
        && code.opcode(instruction - 1) == IALOAD
        && code.opcode(instruction - 2) == INVOKEVIRTUAL
        && code.owner.memberName(code.constant(instruction - 2)).equals("ordinal");
  }

  /** Reads the stores {@code table[CONSTANT.ordinal()] = key}, and returns the names by key. */
  static Map<Integer, String> constants(ClassLayout holder, String table) {
    Map<Integer, String> names = new HashMap<>();
    ClassLayout.Member initialiser = holder.member("<clinit>()V");
    if (initialiser != null) {
      Code code = new Code(holder, holder.attribute(initialiser.attributes(), "Code"));
      for (int i = 0; i < code.size(); i++) {
        if (isFetchedBy(code, i) && holder.memberName(code.constant(i)).equals(table)) {
          names.put(pushed(code, i + 3), holder.memberName(code.constant(i + 1)));
        }
      }
    }
    return names;
  }

  private static int pushed(Code code, int instruction) {
    int operand = code.offsets[instruction] + 1;
    return switch (code.opcode(instruction)) {
      case BIPUSH -> code.owner.u1(operand);
      case SIPUSH -> code.owner.u2(operand);
      default -> code.opcode(instruction) - ICONST_0;
    };
  }
}
