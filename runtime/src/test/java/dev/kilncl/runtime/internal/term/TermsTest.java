package dev.kilncl.runtime.internal.term;

import static com.google.common.truth.Truth.assertThat;

import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TermsTest {
  private static final long[] EDGES = {
    Long.MIN_VALUE,
    Long.MIN_VALUE + 1,
    -(1L << 32),
    -7,
    -1,
    0,
    1,
    2,
    65,
    1L << 31,
    3_037_000_500L,
    Long.MAX_VALUE
  };

  @Test
  void arithmeticIsExactAndThenClamped() {
    for (long a : EDGES) {
      for (long b : EDGES) {
        BigInteger x = BigInteger.valueOf(a);
        BigInteger y = BigInteger.valueOf(b);
        assertThat(apply(Operation.ADD, a, b)).isEqualTo(clamp(x.add(y)));
        assertThat(apply(Operation.SUB, a, b)).isEqualTo(clamp(x.subtract(y)));
        assertThat(apply(Operation.MUL, a, b)).isEqualTo(clamp(x.multiply(y)));
        assertThat(apply(Operation.DIV, a, b)).isEqualTo(b == 0 ? 0 : clamp(x.divide(y)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "SHR, -8, 65, -4",
    "WRAP, 2147483648, 0, -2147483648",
    "MIN, 3, -4, -4",
    "MAX, 3, -4, 3",
    "LE, 3, 3, 1",
    "LE, 4, 3, 0",
    "EQ, 3, 3, 1",
    "EQ, 2, 3, 0",
    "SELECT, 5, 6, 6",
    "SELECT, 0, 6, 99"
  })
  void otherOperations(Operation operation, long a, long b, long expected) {
    assertThat(apply(operation, a, b)).isEqualTo(expected);
  }

  private static long apply(Operation operation, long a, long b) {
    return Terms.evaluate(
        List.of(constant(a), constant(b), constant(99), new Term(operation, 0, 0, 1, 2)), null)[3];
  }

  private static Term constant(long value) {
    return new Term(Operation.CONST, value, 0, 0, 0);
  }

  private static long clamp(BigInteger value) {
    return value
        .max(BigInteger.valueOf(Long.MIN_VALUE))
        .min(BigInteger.valueOf(Long.MAX_VALUE))
        .longValueExact();
  }
}
