package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;

/** Black and Scholes's prices of options: bound by memory and by transcendental functions. */
final class Options implements Problem {
  private static final float RATE = 0.02f;
  private static final float VOLATILITY = 0.3f;
  private static final int ROW = 1 << 14;

  private final int n;
  private final float[] prices;
  private final float[] strikes;
  private final float[] years;
  private final float[] calls;
  private final float[] puts;

  Options(boolean isLarge) {
    n = isLarge ? 1 << 25 : 1 << 20;
    prices = Parallel.randomFloats(n, 1);
    strikes = Parallel.randomFloats(n, 2);
    years = Parallel.randomFloats(n, 3);
    calls = Problem.unwritten(n);
    puts = Problem.unwritten(n);
  }

  @Kernel
  static void run(
      @Index int i, float[] prices, float[] strikes, float[] years, float[] calls, float[] puts) {
    float spread = VOLATILITY * FloatMath.sqrt(years[i]);
    float d =
        (FloatMath.log(prices[i] / strikes[i]) + (RATE + 0.5f * VOLATILITY * VOLATILITY) * years[i])
            / spread;
    float present = strikes[i] * FloatMath.exp(-RATE * years[i]);
    float call = prices[i] * normal(d) - present * normal(d - spread);
    calls[i] = call;
    puts[i] = call + present - prices[i];
  }

  @Kernel(fastMath = true)
  static void runFast(
      @Index int i, float[] prices, float[] strikes, float[] years, float[] calls, float[] puts) {
    run(i, prices, strikes, years, calls, puts);
  }

  @Override
  public String size() {
    return n + " options";
  }

  @Override
  public List<Object> outputs() {
    return List.of(calls, puts);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = OptionsLauncher.on(on.context);
    var dPrices = on.of(prices);
    var dStrikes = on.of(strikes);
    var dYears = on.of(years);
    var dCalls = on.of(calls);
    var dPuts = on.of(puts);
    return fastMath
        ? () -> launcher.runFast(n, dPrices, dStrikes, dYears, dCalls, dPuts)
        : () -> launcher.run(n, dPrices, dStrikes, dYears, dCalls, dPuts);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGrid(new long[] {n}, "options_float", prices, strikes, years, calls, puts);
    c.tryGrid(new long[] {n / 4}, "options_float4", prices, strikes, years, calls, puts);
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    aparapi.tryGrid(new long[] {n}, new InAparapi(this), prices, strikes, years, calls, puts);
  }

  @Override
  public int rows() {
    return n / ROW;
  }

  @Override
  public void java(int row) {
    for (int i = row * ROW; i < (row + 1) * ROW; i++) {
      run(i, prices, strikes, years, calls, puts);
    }
  }

  @Override
  public int rowStep() {
    return n > 1 << 20 ? 8 : 1;
  }

  @Override
  public double tolerance(boolean isExact) {
    return isExact ? 1e-5 : 1e-4;
  }

  /** The normal distribution, by Abramowitz and Stegun's formula 26.2.17. */
  private static float normal(float d) {
    float k = 1 / (1 + 0.2316419f * Math.abs(d));
    float series =
        k
            * (0.31938154f
                + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302745f))));
    float tail = 0.3989423f * FloatMath.exp(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final float[] prices;
    final float[] strikes;
    final float[] years;
    final float[] calls;
    final float[] puts;

    InAparapi(Options problem) {
      prices = problem.prices;
      strikes = problem.strikes;
      years = problem.years;
      calls = problem.calls;
      puts = problem.puts;
    }

    @Override
    public void run() {
      int i = getGlobalId();
      float spread = VOLATILITY * sqrt(years[i]);
      float d =
          (log(prices[i] / strikes[i]) + (RATE + 0.5f * VOLATILITY * VOLATILITY) * years[i])
              / spread;
      float present = strikes[i] * exp(-RATE * years[i]);
      float call = prices[i] * normal(d) - present * normal(d - spread);
      calls[i] = call;
      puts[i] = call + present - prices[i];
    }

    float normal(float d) {
      float k = 1 / (1 + 0.2316419f * abs(d));
      float series =
          k
              * (0.31938154f
                  + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302745f))));
      float tail = 0.3989423f * exp(-0.5f * d * d) * series;
      return d > 0 ? 1 - tail : tail;
    }
  }
}
