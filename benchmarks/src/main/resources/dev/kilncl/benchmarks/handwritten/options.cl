#define RATE 0.02f
#define VOLATILITY 0.3f

// For floats, and for vectors of them.
#define PRICING(T)                                                                              \
  T normal_##T(T d) {                                                                           \
    T k = 1.0f / (1.0f + 0.2316419f * fabs(d));                                                 \
    T series =                                                                                  \
        k * (0.31938154f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302745f)))); \
    T tail = 0.3989423f * exp(-0.5f * d * d) * series;                                          \
    return d > 0.0f ? 1.0f - tail : tail;                                                       \
  }                                                                                             \
                                                                                                \
  kernel void options_##T(global const T *restrict prices, global const T *restrict strikes,    \
                          global const T *restrict years, global T *restrict calls,             \
                          global T *restrict puts) {                                            \
    size_t i = get_global_id(0);                                                                \
    T spread = VOLATILITY * sqrt(years[i]);                                                     \
    T d = (log(prices[i] / strikes[i]) + (RATE + 0.5f * VOLATILITY * VOLATILITY) * years[i]) / spread; \
    T present = strikes[i] * exp(-RATE * years[i]);                                             \
    T call = prices[i] * normal_##T(d) - present * normal_##T(d - spread);                      \
    calls[i] = call;                                                                            \
    puts[i] = call + present - prices[i];                                                       \
  }

PRICING(float)
PRICING(float4)
