package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

class ControlFlowTest {
  private static final int N = 300;

  @Kernel
  static void branches(@Index int i, int[] in, int[] out) {
    int value = in[i];
    if (value % 5 == 0) {
      return;
    }
    int kind;
    if (value < 0) {
      kind = 1;
    } else if (value % 2 == 0) {
      kind = value % 3 == 0 ? 2 : value % 3 == 1 ? 3 : 4;
    } else {
      out[i] = -1;
      return;
    }
    out[i] = kind;
  }

  @OnEachBackend
  void branchesAndEarlyReturns(Backend backend) {
    assertMatches(backend, "branches", 1);
  }

  @Kernel
  static void loops(@Index int i, int[] in, int[] out) {
    int steps = 0;
    for (long v = i + 1; v != 1; v = v % 2 == 0 ? v / 2 : 3 * v + 1) {
      steps++;
    }
    out[5 * i] = steps;

    int sum = 0;
    for (int low = 0, high = i; low < high; low++, high -= 2) {
      if ((in[low] & 3) == 0) {
        continue;
      }
      sum += in[high];
    }
    out[5 * i + 1] = sum;

    int k = i;
    do {
      if (k % 2 == 0) {
        continue;
      }
      sum ^= k;
    } while (--k > 290);
    out[5 * i + 2] = sum;

    while (true) {
      if (++k >= in.length || in[k] < 0) {
        break;
      }
    }
    out[5 * i + 3] = k;

    for (int value : in) {
      sum = 31 * sum + value;
    }
    out[5 * i + 4] = sum;
  }

  @OnEachBackend
  void everyKindOfLoop(Backend backend) {
    assertMatches(backend, "loops", 5);
  }

  @Kernel
  static void labels(@Index int i, int[] in, int[] out) {
    int hash = 0;
    rows:
    for (int row = 0; row < 10; row++) {
      for (int column = 0; column < 10; column++) {
        int value = (in[row * 10 + column] + i) & 31;
        if (value == 0) {
          break rows;
        }
        if (value < 4) {
          continue rows;
        }
        if (value < 6) {
          break;
        }
        hash = 31 * hash + value;
      }
      hash++;
    }
    out[i] = hash;
  }

  @OnEachBackend
  void labelledJumps(Backend backend) {
    assertMatches(backend, "labels", 1);
  }

  @SuppressWarnings("fallthrough")
  @Kernel
  static void switches(@Index int i, int[] in, int[] out) {
    int hash = 0;
    for (int k = 0; k < 8; k++) {
      switch (in[(i + k) % N] % 5) {
        case -1:
          continue;
        case 0:
          hash += 3;
        // falls through
        default:
          hash *= 5;
          break;
        case 2, 3:
          hash ^= k;
      }
      hash +=
          switch ((char) (hash & 3)) {
            case 0 -> k++;
            case 1 -> {
              if (hash > 20) {
                yield -hash;
              }
              yield 9;
            }
            default -> 1;
          };
    }
    out[i] = hash;
  }

  @OnEachBackend
  void switchStatementsAndExpressions(Backend backend) {
    assertMatches(backend, "switches", 1);
  }

  @Kernel
  static void wrappingCounters(@Index int i, int[] in, int[] out) {
    int turns = 0;
    for (int k = Integer.MAX_VALUE - i; k > 0; k++) {
      turns++;
    }
    for (byte b = (byte) in[i]; b >= 0; b += 3) {
      turns += 1000;
    }
    out[i] = turns;
  }

  @OnEachBackend
  void loopsThatEndByWrapping(Backend backend) {
    assertMatches(backend, "wrappingCounters", 1);
  }

  @Kernel
  static void order(@Index int i, int[] in, int[] out) {
    int v = in[i];
    int at = 9 * i;
    out[at++] = v++ - v++ * v;
    out[at++] = v + (v = 3) + v;
    v += v += in[i];
    out[at++] = v;
    out[at++] = difference(v++, v *= 2);
    out[at] = at++;
    out[at] = 5;
    out[at] += increment(out, at) + out[at];
    at++;
    out[at++] = v > 0 && v++ % 2 == 0 || --v % 3 == 0 ? v : -v;
    out[at++] = v < 0 ? v++ : v--;
    out[at] = v;
  }

  private static int difference(int a, int b) {
    return a - b;
  }

  private static int increment(int[] array, int at) {
    return ++array[at];
  }

  @OnEachBackend
  void operandsAreEvaluatedFromLeftToRight(Backend backend) {
    assertMatches(backend, "order", 9);
  }

  @Kernel
  static void helpers(@Index int i, int[] in, int[] out) {
    int v = in[i];
    store(out, 3 * i, gcd(v, i) + v);
    store(out, 3 * i + 1, half(v) + (int) half((float) v) + (int) half((long) v << 8));
    store(out, 3 * i + 2, firstAbove(in, v) + ControlFlowTest.half(half((short) v)));
  }

  private static void store(int[] array, int at, int value) {
    if (value % 7 == 0) {
      return;
    }
    array[at] = value;
  }

  private static int gcd(int a, int b) {
    while (b != 0) {
      int rest = a % b;
      a = b;
      b = rest;
    }
    return a;
  }

  private static int half(int value) {
    return value / 2;
  }

  private static long half(long value) {
    return value >> 1;
  }

  private static float half(float value) {
    return value * 0.5f;
  }

  private static int firstAbove(int[] array, int limit) {
    for (int k = 0; k < array.length; k++) {
      if (array[k] > limit) {
        return k;
      }
    }
    return -1;
  }

  @OnEachBackend
  void helpersTakeArraysOverloadAndReturnEarly(Backend backend) {
    assertMatches(backend, "helpers", 3);
  }

  @Kernel
  static void reassigns(@Index int i, int step, int[] in, int[] out) {
    int place = i;
    step += i;
    i = in.length - 1 - i;
    out[place] = in[i] + step;
  }

  @OnEachBackend
  void eachCallHasItsOwnParameters(Backend backend) {
    Call.of(this, "reassigns")
        .over(N)
        .with(7, Values.randomInts(N), new int[N])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void main(@Index int local, int[] global, int[] kernel) {
    int half = global[local];
    var float4 = half >> 1;
    int uint = float4 + 1;
    int restrict = uint * 3;
    int min = Math.min(restrict, half);
    kernel[local] = dot(min, float4);
  }

  private static int dot(int length, int constant) {
    return length * constant;
  }

  @OnEachBackend
  void namesMayBeReservedInOpenCl(Backend backend) {
    assertMatches(backend, "main", 1);
  }

  private void assertMatches(Backend backend, String kernel, int results) {
    Call.of(this, kernel)
        .over(N)
        .with(Values.randomInts(N), new int[N * results])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void guards(@Index int i, int[] out) {
    int sum = 0;
    for (int k = 0; k < 14; k++) {
      if (k == i + -6) {
        continue;
      }
      sum = sum * 3 + 0;
      if (k == i + -5) {
        continue;
      }
      sum = sum * 3 + 1;
      if (k == i + -4) {
        continue;
      }
      sum = sum * 3 + 2;
      if (k == i + -3) {
        continue;
      }
      sum = sum * 3 + 3;
      if (k == i + -2) {
        continue;
      }
      sum = sum * 3 + 4;
      if (k == i + -1) {
        continue;
      }
      sum = sum * 3 + 5;
      if (k == i + 0) {
        continue;
      }
      sum = sum * 3 + 6;
      if (k == i + 1) {
        continue;
      }
      sum = sum * 3 + 7;
      if (k == i + 2) {
        continue;
      }
      sum = sum * 3 + 8;
      if (k == i + 3) {
        continue;
      }
      sum = sum * 3 + 9;
      if (k == i + 4) {
        continue;
      }
      sum = sum * 3 + 10;
    }
    out[i] = sum;
  }

  @OnEachBackend
  void manyGuardsInARow(Backend backend) {
    Call.of(this, "guards").over(24).with(new int[24]).assertMatchesJava(backend);
  }
}
