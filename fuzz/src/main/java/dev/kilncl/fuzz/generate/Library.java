package dev.kilncl.fuzz.generate;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes calls of the JDK's numeric methods whose results are specified to the bit. */
final class Library {
  /**
   * The result, the parameters and the methods that have them. Capitals are the JVM's letters for
   * types. {@code i} and {@code j} are usually small, {@code n} and {@code m} are an {@code int}
   * and a {@code long} that are seldom zero, and {@code f} and {@code d} are never NaN, whose sign
   * and payload Java leaves open.
   */
  private static final String METHODS =
      """
      I I Math.abs Integer.signum
      I II Math.min Math.max Integer.min Integer.max Integer.compare
      I In Math.floorDiv Math.floorMod
      I Jn Math.floorMod
      I J Long.signum
      I JJ Long.compare
      I F Math.round
      I FF Float.compare
      I DD Double.compare
      J J Math.abs
      J JJ Math.min Math.max Long.min Long.max
      J Jm Math.floorDiv Math.floorMod
      J Jn Math.floorDiv
      J D Math.round
      F F Math.abs Math.signum
      F FF Math.min Math.max Float.min Float.max
      F Ff Math.copySign
      F FFF Math.fma
      D D Math.abs Math.signum Math.sqrt Math.floor Math.ceil Math.rint Math.toRadians Math.toDegrees
      D DD Math.min Math.max Double.min Double.max
      D Dd Math.copySign
      D DDD Math.fma
      Z F Float.isNaN Float.isInfinite Float.isFinite
      Z D Double.isNaN Double.isInfinite Double.isFinite
      I I Integer.bitCount Integer.numberOfLeadingZeros Integer.numberOfTrailingZeros
      I I Integer.highestOneBit Integer.lowestOneBit Integer.reverse Integer.reverseBytes
      I I Math.incrementExact Math.decrementExact Math.negateExact Math.absExact
      I II Integer.rotateLeft Integer.rotateRight Integer.compareUnsigned Integer.sum
      I Ii Math.addExact Math.subtractExact Math.multiplyExact
      I In Integer.divideUnsigned Integer.remainderUnsigned
      I J Long.bitCount Long.numberOfLeadingZeros Long.numberOfTrailingZeros
      I j Math.toIntExact
      I JJ Long.compareUnsigned
      I J Long.hashCode
      I F Float.hashCode
      I D Double.hashCode
      I BB Byte.compare
      I SS Short.compare
      I CC Character.compare
      I B Byte.toUnsignedInt
      I S Short.toUnsignedInt
      J B Byte.toUnsignedLong
      J S Short.toUnsignedLong
      I F Float.floatToIntBits Math.getExponent
      I f Float.floatToRawIntBits
      I D Math.getExponent
      J J Long.highestOneBit Long.lowestOneBit Long.reverse Long.reverseBytes
      J J Math.incrementExact Math.decrementExact Math.negateExact Math.absExact
      J JJ Math.multiplyHigh Long.sum
      J JI Long.rotateLeft Long.rotateRight
      J Jj Math.addExact Math.subtractExact Math.multiplyExact
      J Ji Math.multiplyExact
      J Jm Long.divideUnsigned Long.remainderUnsigned
      J I Integer.toUnsignedLong
      J II Math.multiplyFull
      J D Double.doubleToLongBits
      J d Double.doubleToRawLongBits
      F F Math.ulp Math.nextUp Math.nextDown
      F FF Float.sum
      F FD Math.nextAfter
      F FI Math.scalb
      F I Float.intBitsToFloat
      D D Math.ulp Math.nextUp Math.nextDown
      D DD Double.sum Math.nextAfter Math.IEEEremainder
      D DI Math.scalb
      D J Double.longBitsToDouble
      """;

  private record Method(Primitive result, String name, String parameters) {}

  private static final List<Method> ALL = METHODS.lines().flatMap(Library::parse).toList();

  private Library() {}

  static String call(Scope s, Primitive result, int depth) {
    Method method = s.dice.pick(ALL.stream().filter(m -> m.result() == result).toList());
    List<String> arguments = new ArrayList<>();
    for (char letter : method.parameters().toCharArray()) {
      arguments.add(argument(s, letter, depth));
    }
    return Text.call(method.name(), arguments);
  }

  /** Returns references to the methods of this type that cannot throw. */
  static List<String> references(Type.FunctionType type) {
    return ALL.stream()
        .filter(m -> m.result() == type.result() && !m.name().endsWith("Exact"))
        // Long::hashCode could also mean the instance method.
        .filter(m -> m.parameters().matches("[A-Z]+") && !m.name().endsWith("hashCode"))
        .filter(
            m -> m.parameters().chars().mapToObj(Library::type).toList().equals(type.parameters()))
        .map(m -> m.name().replace(".", "::"))
        .toList();
  }

  private static String argument(Scope s, char letter, int depth) {
    Primitive type = type(letter);
    return switch (letter) {
      case 'i', 'j' ->
          s.dice.percent(70)
              ? Expressions.convert(Indices.of(s, depth), Primitive.INT, type)
              : Expressions.of(s, type, depth);
      case 'n', 'm' -> Expressions.divisor(s, type, depth);
      case 'f', 'd' -> {
        String name = s.draft.names.helper();
        s.draft.declare(
            Text.block(
                "static " + type.source() + " " + name + "(" + type.source() + " x)",
                "return x != x ? 1 : x;\n"));
        yield Text.call(name, Expressions.of(s, type, depth));
      }
      default -> Expressions.of(s, type, depth);
    };
  }

  private static Stream<Method> parse(String line) {
    String[] words = line.split(" ", -1);
    return Stream.of(words)
        .skip(2)
        .map(name -> new Method(type(words[0].charAt(0)), name, words[1]));
  }

  private static Primitive type(int letter) {
    return switch (letter) {
      case 'B' -> Primitive.BYTE;
      case 'S' -> Primitive.SHORT;
      case 'C' -> Primitive.CHAR;
      case 'I', 'i', 'n' -> Primitive.INT;
      case 'J', 'j', 'm' -> Primitive.LONG;
      case 'F', 'f' -> Primitive.FLOAT;
      case 'D', 'd' -> Primitive.DOUBLE;
      default -> Primitive.BOOLEAN;
    };
  }
}
