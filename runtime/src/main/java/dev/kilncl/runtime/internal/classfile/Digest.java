package dev.kilncl.runtime.internal.classfile;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Hashes code as what it says, whatever the order of its class's constants. It is 64-bit FNV-1a
 * over words, which tells accidental changes apart and needs no security provider to be loaded.
 */
final class Digest {
  private static final long PRIME = 0x100000001b3L;

  /** The bodies of lambdas are hashed in place of their names, which hold a running number. */
  private final List<String> lambdas = new ArrayList<>();

  /** The references to the {@link SwitchMap}s that have been fetched and not yet used. */
  private final Deque<Integer> switchMaps = new ArrayDeque<>();

  private final Fingerprints classes;
  private long hash = 0xcbf29ce484222325L;

  Digest(Fingerprints classes) {
    this.classes = classes;
  }

  String hex() {
    return Long.toHexString(hash);
  }

  void add(int word) {
    hash = (hash ^ Integer.toUnsignedLong(word)) * PRIME;
  }

  private void add(ClassLayout owner, int from, int to) {
    for (int at = from; at < to; at++) {
      add(owner.u1(at));
    }
  }

  /** Adds a method's code, if it has any. */
  void addMethod(ClassLayout owner, ClassLayout.Member method) {
    int attribute = owner.attribute(method.attributes(), "Code");
    if (attribute != 0) {
      Code code = new Code(owner, attribute);
      addCode(code, 0, code.size());
      // Device code has no handlers, so their number says enough.
      add(owner.u2(code.offsets[code.size()]));
    }
  }

  void addCode(Code code, int from, int to) {
    for (int i = from; i < to; i++) {
      int opcode = code.opcode(i);
      boolean isSwitch = opcode == Code.TABLESWITCH || opcode == Code.LOOKUPSWITCH;
      if (SwitchMap.isFetchedBy(code, i)) {
        switchMaps.push(code.constant(i));
        continue;
      } else if (isSwitch && !switchMaps.isEmpty() && SwitchMap.isLookedUpFor(code, i)) {
        addEnumSwitch(code, i, switchMaps.pop());
        continue;
      }
      add(opcode == Code.LDC_W ? Code.LDC : opcode == Code.GOTO_W ? Code.GOTO : opcode);
      Integer distance = code.distance(i);
      int constant = code.constant(i);
      if (distance != null) {
        add(code.target(i, distance) - i);
      } else if (constant != 0) {
        addConstant(code.owner, constant);
        add(code.owner, code.offsets[i] + 3, code.offsets[i + 1]);
      } else if (isSwitch) {
        add(code.otherwise(i));
        for (Map.Entry<Integer, Integer> choice : code.cases(i).entrySet()) {
          add(choice.getKey());
          add(choice.getValue());
        }
      } else {
        add(code.owner, code.offsets[i] + 1, code.offsets[i + 1]);
      }
    }
  }

  /** Adds a switch by the names of its constants. */
  private void addEnumSwitch(Code code, int instruction, int table) {
    ClassLayout holder = classes.layout(code.owner.className(code.owner.offset(table)));
    Map<Integer, String> names = SwitchMap.constants(holder, code.owner.memberName(table));
    Map<String, Integer> cases = new TreeMap<>();
    for (Map.Entry<Integer, Integer> choice : code.cases(instruction).entrySet()) {
      cases.put(names.getOrDefault(choice.getKey(), ""), choice.getValue());
    }
    add(code.otherwise(instruction));
    for (Map.Entry<String, Integer> choice : cases.entrySet()) {
      add(choice.getKey().length());
      for (char letter : choice.getKey().toCharArray()) {
        add(letter);
      }
      add(choice.getValue());
    }
  }

  void addConstant(ClassLayout owner, int constant) {
    int tag = owner.tag(constant);
    int at = owner.offset(constant);
    add(tag);
    switch (tag) {
      case ClassLayout.UTF8 -> add(owner, at, at + 2 + owner.u2(at));
      case ClassLayout.INTEGER, ClassLayout.FLOAT -> add(owner, at, at + 4);
      case ClassLayout.LONG, ClassLayout.DOUBLE -> add(owner, at, at + 8);
      case ClassLayout.CLASS, ClassLayout.STRING, ClassLayout.METHOD_TYPE ->
          addConstant(owner, owner.u2(at));
      case ClassLayout.METHOD_HANDLE -> addHandle(owner, owner.u1(at), owner.u2(at + 1));
      case ClassLayout.DYNAMIC, ClassLayout.INVOKE_DYNAMIC -> {
        addBootstrap(owner, owner.u2(at));
        addConstant(owner, owner.u2(at + 2));
      }
      default -> {
        addConstant(owner, owner.u2(at));
        addConstant(owner, owner.u2(at + 2));
      }
    }
  }

  private void addHandle(ClassLayout owner, int kind, int reference) {
    String key = owner.methodKey(reference);
    boolean isLambda =
        key.startsWith("lambda$") && owner.className(owner.offset(reference)).equals(owner.name());
    ClassLayout.Member body = isLambda ? owner.member(key) : null;
    add(kind);
    if (body == null) {
      addConstant(owner, reference);
    } else if (lambdas.contains(key)) {
      add(lambdas.indexOf(key));
    } else {
      lambdas.add(key);
      addMethod(owner, body);
    }
  }

  private void addBootstrap(ClassLayout owner, int number) {
    int at = owner.attribute("BootstrapMethods") + 2;
    for (int left = number; left > 0; left--) {
      at += 4 + 2 * owner.u2(at + 2);
    }
    addConstant(owner, owner.u2(at));
    for (int i = 0; i < owner.u2(at + 2); i++) {
      addConstant(owner, owner.u2(at + 4 + 2 * i));
    }
  }
}
