package dev.kilncl.runtime.internal.classfile;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where a method's instructions are, and what kind of operands each has (JVMS 6.5). */
final class Code {
  static final int LDC = 18;
  static final int LDC_W = 19;
  static final int IINC = 132;
  static final int GOTO = 167;
  static final int TABLESWITCH = 170;
  static final int LOOKUPSWITCH = 171;
  static final int GETSTATIC = 178;
  static final int PUTSTATIC = 179;
  static final int WIDE = 196;
  static final int GOTO_W = 200;

  /**
   * By opcode, in rows of sixteen: a digit is the length of an instruction with plain operands, and
   * J and K are jumps of three and five bytes. A to D have a constant, and two to five bytes. The
   * length of V varies.
   */
  private static final String FORMS =
      "1111111111111111"
          + "23ABB22222111111"
          + "1111111111111111"
          + "1111112222211111"
          + "1111111111111111"
          + "1111111111111111"
          + "1111111111111111"
          + "1111111111111111"
          + "1111311111111111"
          + "111111111JJJJJJJ"
          + "JJJJJJJJJ2VV1111"
          + "11BBBBBBBDDB2B11"
          + "BB11VCJJKK";

  final ClassLayout owner;

  /** The offset in the file of each instruction, and then of the code's end. */
  final int[] offsets;

  /** Takes the offset of a {@code Code} attribute's content. */
  Code(ClassLayout owner, int attribute) {
    this.owner = owner;
    int start = attribute + 8;
    int end = start + owner.bytes.getInt(attribute + 4);
    int[] found = new int[end - start + 1];
    int count = 0;
    for (int at = start; at < end; at += length(at, start)) {
      found[count++] = at;
    }
    found[count] = end;
    offsets = Arrays.copyOf(found, count + 1);
  }

  int size() {
    return offsets.length - 1;
  }

  int opcode(int instruction) {
    return owner.u1(offsets[instruction]);
  }

  /** The constant that an instruction names, or 0. */
  int constant(int instruction) {
    char form = FORMS.charAt(opcode(instruction));
    int at = offsets[instruction] + 1;
    return form == 'A' ? owner.u1(at) : 'B' <= form && form <= 'D' ? owner.u2(at) : 0;
  }

  /** How many bytes a jump goes, or null for any other instruction. */
  @Nullable Integer distance(int instruction) {
    int at = offsets[instruction] + 1;
    return switch (FORMS.charAt(opcode(instruction))) {
      case 'J' -> (int) owner.bytes.getShort(at);
      case 'K' -> owner.bytes.getInt(at);
      default -> null;
    };
  }

  /** The number of the instruction so many bytes after another. */
  int target(int instruction, int distance) {
    return Arrays.binarySearch(offsets, offsets[instruction] + distance);
  }

  /** How many instructions a switch jumps if no key fits. */
  int otherwise(int instruction) {
    int distance = owner.bytes.getInt(aligned(offsets[instruction], offsets[0]));
    return target(instruction, distance) - instruction;
  }

  /** The same for each key for which it jumps elsewhere, in their order. */
  Map<Integer, Integer> cases(int instruction) {
    boolean isTable = opcode(instruction) == TABLESWITCH;
    int start = aligned(offsets[instruction], offsets[0]);
    int key = owner.bytes.getInt(start + 4);
    Map<Integer, Integer> cases = new TreeMap<>();
    for (int at = start + 12; at < offsets[instruction + 1]; at += isTable ? 4 : 8) {
      int distance = owner.bytes.getInt(at);
      int own = isTable ? key++ : owner.bytes.getInt(at - 4);
      if (distance != owner.bytes.getInt(start)) {
        cases.put(own, target(instruction, distance) - instruction);
      }
    }
    return cases;
  }

  private static int aligned(int at, int start) {
    return start + ((at - start + 4) & -4);
  }

  private int length(int at, int start) {
    int opcode = owner.u1(at);
    char form = FORMS.charAt(opcode);
    if (form != 'V') {
      return form == 'J' ? 3 : form == 'K' ? 5 : form >= 'A' ? form - 'A' + 2 : form - '0';
    } else if (opcode == WIDE) {
      return owner.u1(at + 1) == IINC ? 6 : 4;
    }
    int operands = aligned(at, start);
    int second = owner.bytes.getInt(operands + 4);
    int words =
        opcode == TABLESWITCH ? 4 + owner.bytes.getInt(operands + 8) - second : 2 + 2 * second;
    if (words < 2 || words > Character.MAX_VALUE) {
      throw new IllegalArgumentException("a switch of " + words + " words");
    }
    return operands - at + 4 * words;
  }
}
