package dev.kilncl.processor.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Writes one of the JVM's instructions on references that are all of type {@code Object}. One that
 * names a class or a member becomes an {@code invokedynamic}, as {@code docs/formats.md} describes.
 */
final class Linkage {
  private static final Handle LINK =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          Cursor.RUNTIME,
          "link",
          "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
          false);

  /** Any class may call these, which spares linking. */
  private static final String OPEN =
      "java/(lang/(Math|StrictMath|Boolean|Byte|Short|Character|Integer|Long|Float|Double)|util/Objects)";

  private final MethodVisitor out;

  Linkage(MethodVisitor out) {
    this.out = out;
  }

  /** The class that an instruction's first operand must be known to have, or null for any. */
  static @Nullable String receiver(Instruction instruction) {
    if (instruction.opcode() == Opcodes.ATHROW) {
      return "java/lang/Throwable";
    } else if (instruction.loadsElement()
        || instruction.storesElement()
        || instruction.opcode() == Opcodes.ARRAYLENGTH) {
      Type array = instruction.operand(0).type;
      if (array.equals(Instruction.NULL) && instruction.opcode() != Opcodes.ARRAYLENGTH) {
        int kind =
            instruction.opcode() - (instruction.loadsElement() ? Opcodes.IALOAD : Opcodes.IASTORE);
        array =
            kind == Opcodes.AALOAD - Opcodes.IALOAD
                ? array
                : Type.getType("[" + "IJFD_BCS".charAt(kind));
      }
      return holdsPrimitives(array) ? array.getDescriptor() : "[Ljava/lang/Object;";
    }
    return instruction.opcode() == Opcodes.INVOKEVIRTUAL && instruction.owner().matches(OPEN)
        ? instruction.owner()
        : null;
  }

  private static boolean holdsPrimitives(Type type) {
    return type.getSort() == Type.ARRAY && Cursor.component(type).getSort() < Type.ARRAY;
  }

  /** The operands are on the stack. */
  void write(Instruction instruction) {
    AbstractInsnNode code = instruction.code;
    Place place = instruction.place;
    if (code instanceof MethodInsnNode call && !isOpen(call)) {
      invoke(place, call);
    } else if (code instanceof FieldInsnNode field) {
      access(place, field);
    } else if (code instanceof InvokeDynamicInsnNode site) {
      List<Object> words = new ArrayList<>(List.of(site.name, site.desc));
      describe(site.bsm, words);
      describeAll(List.of(site.bsmArgs), words);
      link(place, "dynamic", site.desc, words);
    } else if (code instanceof TypeInsnNode test) {
      test(place, code.getOpcode() == Opcodes.CHECKCAST ? "cast" : "instanceof", test.desc);
    } else if (code instanceof MultiANewArrayInsnNode array && !isOpen(Type.getType(array.desc))) {
      Type element = Type.getType(array.desc.substring(array.dims));
      link(
          place,
          "array",
          "(" + "I".repeat(array.dims) + ")" + Instruction.OBJECT,
          describe(element));
    } else if (code instanceof LdcInsnNode load
        && instruction.constant() == null
        && !(load.cst instanceof Type type && isOpen(type))) {
      link(place, "constant", "()" + instruction.type, describe(load.cst));
    } else {
      code.clone(Map.of()).accept(out);
    }
  }

  /** Casts the value on the stack to a class, or asks whether it is of that. */
  void test(Place place, String action, String className) {
    String result = action.equals("cast") ? Instruction.OBJECT.getDescriptor() : "Z";
    link(
        place,
        action,
        "(" + Instruction.OBJECT + ")" + result,
        describe(Type.getObjectType(className)));
  }

  private static boolean isOpen(Type type) {
    return type.getSort() == Type.ARRAY
        && (type.getElementType().getSort() < Type.ARRAY
            || type.getElementType().equals(Instruction.OBJECT));
  }

  private static boolean isOpen(MethodInsnNode call) {
    return call.owner.equals(Cursor.RUNTIME)
        || (call.owner.matches(OPEN)
            && !call.name.equals("<init>")
            && Stream.of(Type.getArgumentTypes(call.desc))
                .allMatch(type -> Cursor.erase(type).equals(type)));
  }

  private void invoke(Place place, MethodInsnNode call) {
    Type owner = Type.getObjectType(call.owner);
    boolean creates = call.name.equals("<init>");
    int kind =
        switch (call.getOpcode()) {
          case Opcodes.INVOKESTATIC -> Opcodes.H_INVOKESTATIC;
          case Opcodes.INVOKEVIRTUAL -> Opcodes.H_INVOKEVIRTUAL;
          case Opcodes.INVOKEINTERFACE -> Opcodes.H_INVOKEINTERFACE;
          default -> creates ? Opcodes.H_NEWINVOKESPECIAL : Opcodes.H_INVOKESPECIAL;
        };
    String descriptor =
        creates
            ? Type.getMethodDescriptor(owner, Type.getArgumentTypes(call.desc))
            : kind == Opcodes.H_INVOKESTATIC ? call.desc : "(" + owner + call.desc.substring(1);
    link(
        place,
        "invoke",
        descriptor,
        describe(new Handle(kind, call.owner, call.name, call.desc, call.itf)));
  }

  private void access(Place place, FieldInsnNode field) {
    boolean isStatic = field.getOpcode() <= Opcodes.PUTSTATIC;
    boolean reads = field.getOpcode() == Opcodes.GETSTATIC || field.getOpcode() == Opcodes.GETFIELD;
    int kind =
        reads
            ? isStatic ? Opcodes.H_GETSTATIC : Opcodes.H_GETFIELD
            : isStatic ? Opcodes.H_PUTSTATIC : Opcodes.H_PUTFIELD;
    String descriptor =
        "(" + (isStatic ? "" : Instruction.OBJECT) + (reads ? ")" + field.desc : field.desc + ")V");
    link(
        place,
        "invoke",
        descriptor,
        describe(new Handle(kind, field.owner, field.name, field.desc, false)));
  }

  private void link(Place place, String action, String descriptor, List<Object> subject) {
    List<Object> words = new ArrayList<>(List.of(place.owner(), action));
    words.addAll(subject);
    String erased =
        Type.getMethodDescriptor(
            Cursor.erase(Type.getReturnType(descriptor)),
            Stream.of(Type.getArgumentTypes(descriptor)).map(Cursor::erase).toArray(Type[]::new));
    out.visitInvokeDynamicInsn(action, erased, LINK, words.toArray());
  }

  private static List<Object> describe(Object constant) {
    List<Object> words = new ArrayList<>();
    describe(constant, words);
    return words;
  }

  private static void describeAll(List<Object> constants, List<Object> words) {
    words.add(constants.size());
    constants.forEach(each -> describe(each, words));
  }

  private static void describe(Object constant, List<Object> words) {
    if (constant instanceof Type type) {
      words.addAll(List.of(type.getSort() == Type.METHOD ? "type" : "class", type.getDescriptor()));
    } else if (constant instanceof Handle member) {
      String owner = Type.getObjectType(member.getOwner()).getDescriptor();
      words.addAll(
          List.of(
              "handle",
              member.getTag(),
              member.isInterface() ? 1 : 0,
              owner,
              member.getName(),
              member.getDesc()));
    } else if (constant instanceof ConstantDynamic computed) {
      words.addAll(List.of("computed", computed.getName(), computed.getDescriptor()));
      describe(computed.getBootstrapMethod(), words);
      describeAll(
          IntStream.range(0, computed.getBootstrapMethodArgumentCount())
              .mapToObj(computed::getBootstrapMethodArgument)
              .toList(),
          words);
    } else {
      words.addAll(List.of("value", constant));
    }
  }
}
