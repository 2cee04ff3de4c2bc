// Java's operations, where OpenCL C's differ. A program gets the sections that it names.
//
// A section starts with "//@ NAME [TYPE...]" and is instantiated once per type: $T is the type,
// $C its name in C's memory, $I the integer type of its size, $MASK the number of its bits less one, $FRACTION that of its
// fraction, and $REGISTER its constraint in inline PTX. A function called kiln_OPERATOR_TYPE is
// what that operator means for that type. Words such as OP=and,or before the types instantiate a section
// for each value of $OP too, and $ATOM starts the names of OpenCL's atomics for the type.

//@ kiln_intel_ids
#ifdef KILN_INTEL_CPU
// This compiler turns tests on the global id into loop bounds, and wrongly if the id is negated.
#define get_global_id(d) (get_group_id(d) * get_local_size(d) + get_local_id(d))
#endif

//@ kiln_intel_order
#if defined(KILN_INTEL_CPU) && __clang_major__ >= 12
// This compiler reorders all floating-point operations but those that may trap.
#pragma clang fp exceptions(maytrap)
#endif

//@ kiln_in_entry
// Marks a function that calls work-item functions. Only entries call it, and it becomes a part of
// them. PoCL 3.1 keeps the ids in variables, which it hoists out of an entry's own loops and later
// replaces where they are loaded. A load that gets into a loop with a late-inlined function stays
// there, the vectoriser takes the variable's address to test for overlap, and the link aborts.
#ifdef KILN_POCL
#define kiln_in_entry inline __attribute__((always_inline))
#else
#define kiln_in_entry inline
#endif

//@ kiln_noinline
// Mesa miscompiles calls that its front end leaves.
#ifdef KILN_RUSTICL
#define kiln_noinline inline
#else
#define kiln_noinline __attribute__((noinline))
#endif

//@ kiln_padding
// Fills up a struct. Mesa keeps one that has a gap in memory, and copies it there for each call.
#ifdef KILN_RUSTICL
#define kiln_padding int kiln_member padding;
#else
#define kiln_padding
#endif

//@ kiln_member
// Qualifies each member of a struct. Mesa does not see that copying a struct reads its members, and
// drops the stores to them if they are stored again, as in the next round of an unrolled loop.
#ifdef KILN_RUSTICL
#define kiln_member volatile
#else
#define kiln_member
#endif

//@ kiln_fault
// Where a work-item prints and reports, and what it has thrown: a site in the descriptor, or 0.
typedef struct {
  global int *kiln_member output;
  global int *kiln_member record;
  kiln_member int site, first, second;
#ifdef KILN_DETAILS
  kiln_member int more[KILN_DETAILS];
#endif
} kiln_fault;

//@ kiln_throw
static inline void kiln_throw(kiln_fault *fault, int site, int first, int second) {
  fault->site = site;
  fault->first = first;
  fault->second = second;
}

//@ kiln_report
// Leaves the launch's first fault for the host.
static inline void kiln_report(global int *faults, int slot, kiln_fault fault, long i, long j, long k) {
  volatile global int *record = faults + 16 * slot;
  if (atomic_cmpxchg(record, 0, fault.site) == 0) {
    record[1] = fault.first;
    record[2] = fault.second;
    record[4] = (int) i;
    record[5] = (int) (i >> 32);
    record[6] = (int) j;
    record[7] = (int) (j >> 32);
    record[8] = (int) k;
    record[9] = (int) (k >> 32);
#ifdef KILN_DETAILS
    for (int at = 0; at < KILN_DETAILS; at++) record[16 + at] = fault.more[at];
#endif
  }
}

//@ kiln_unroll
// A CPU does better with its own choice, except over the lanes of a tile.
#if defined(KILN_CPU) && !defined(KILN_WIDTH)
#define kiln_unroll
#else
#define kiln_unroll _Pragma("unroll")
#endif

//@ kiln_rolled
#ifdef KILN_NVIDIA
#define kiln_rolled _Pragma("unroll 4")
#else
#define kiln_rolled
#endif

//@ kiln_vectorise
// This would let the driver reorder a floating sum, so the loop must carry none.
#if defined(KILN_CPU) && defined(KILN_POCL)
#define kiln_vectorise _Pragma("clang loop vectorize_width(16)")
#else
#define kiln_vectorise
#endif

//@ kiln_run
typedef struct { kiln_member int start, end, step, gap; } kiln_run;

//@ kiln_my_run
// This work-item's share of an axis. At each step it takes some vectors that are a gap apart. A CPU
// wants one stretch, a GPU neighbours side by side.
static kiln_in_entry kiln_run kiln_my_run(uint count, uint width, uint vectors) {
  uint items = get_global_size(0);
  uint taken = width * vectors;
#ifdef KILN_CPU
  uint item = get_global_id(0);
  uint stretch = (count + items * taken - 1) / (items * taken) * taken;
  kiln_run run = {item * stretch, min((item + 1) * stretch, count), taken, width};
#else
  uint group = get_local_size(0);
  uint first = get_group_id(0) * group * vectors + get_local_id(0);
  kiln_run run = {first * width, count, items * taken, group * width};
#endif
  return run;
}

//@ kiln_stretches
// PoCL makes better vectors of a plain loop than of a group's work-items.
#if defined(KILN_POCL) && defined(KILN_CPU)
#define kiln_stretches true
#else
#define kiln_stretches false
#endif

//@ kiln_tile_gap
// How far apart a tile's columns are. A CPU wants neighbours in one work-item, a GPU in the next.
#ifdef KILN_CPU
#define kiln_tile_gap 1
#else
#define kiln_tile_gap 32
#endif

//@ kiln_side
typedef struct { kiln_member int own, start; } kiln_side;

//@ kiln_my_side
// Where this work-item's tile is along an axis. One that would pass the end starts earlier,
// unless its runs of neighbours must stay aligned.
static inline kiln_side kiln_my_side(uint id, int count, int lanes, int gap, int run) {
  int own = id / gap * gap * lanes;
  kiln_side side = {own, (run > 1 ? own : min(own, count - gap * lanes)) + (int) (id % gap) * run};
  return side;
}

//@ kiln_local_start
// PoCL 3.1 crashes if a constant address of local memory gets into a function.
#ifdef KILN_POCL
#define kiln_local_start (get_group_id(0) >> 31)
#else
#define kiln_local_start 0
#endif

//@ kiln_item_in_group
static kiln_in_entry uint kiln_item_in_group(void) {
  return get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}

//@ kiln_group_size
static kiln_in_entry uint kiln_group_size(void) {
  return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

//@ kiln_group
static kiln_in_entry uint kiln_group(void) {
  return get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
}

//@ kiln_opaque_$T int long
// Gives its argument, at no cost. NVIDIA's compiler must not see that it does: it takes the negation
// of a negative number for positive, and ends some loops early.
static inline $T kiln_opaque_$T($T a) {
#ifdef KILN_NVIDIA
  __asm__("" : "+$REGISTER"(a));
#endif
  return a;
}

//@ kiln_is_outside_int
// NVIDIA's assembler takes "lt.u32" right after "lt.s32" of the same operands for the same test, and
// so drops the check in "if (i < a.length) a[i]". It knows the unsigned one by its other name.
static inline bool kiln_is_outside_int(int index, int length) {
#ifdef KILN_NVIDIA
  int outside;
  __asm__("set.hs.u32.u32 %0, %1, %2;" : "=r"(outside) : "r"(index), "r"(length));
  return outside;
#else
  return (uint) index >= (uint) length;
#endif
}

//@ kiln_add_$T int long
static inline $T kiln_add_$T($T a, $T b) { return ($T) ((u$T) kiln_opaque_$T(a) + (u$T) b); }

//@ kiln_subtract_$T int long
static inline $T kiln_subtract_$T($T a, $T b) { return ($T) ((u$T) kiln_opaque_$T(a) - (u$T) b); }

//@ kiln_multiply_$T int long
static inline $T kiln_multiply_$T($T a, $T b) { return ($T) ((u$T) kiln_opaque_$T(a) * (u$T) b); }

//@ kiln_negate_$T int long
static inline $T kiln_negate_$T($T a) { return ($T) -(u$T) kiln_opaque_$T(a); }

//@ kiln_divide_$T int long
// The least value over -1 wraps in Java, and traps on a CPU.
static inline $T kiln_divide_$T($T a, $T b) { return b == -1 ? kiln_negate_$T(a) : a / b; }

//@ kiln_remainder_$T int long
static inline $T kiln_remainder_$T($T a, $T b) { return b == -1 ? 0 : a % b; }

//@ kiln_floor_div_$T int long
static inline $T kiln_floor_div_$T($T a, $T b) {
  return kiln_divide_$T(a, b) - ((a ^ b) < 0 && kiln_remainder_$T(a, b) != 0);
}

//@ kiln_floor_mod_$T int long
static inline $T kiln_floor_mod_$T($T a, $T b) {
  $T rest = kiln_remainder_$T(a, b);
  return (rest ^ b) < 0 && rest != 0 ? rest + b : rest;
}

//@ kiln_displace_int
#define kiln_displace_int(index, offset) ((ptrdiff_t) (index) + (offset))

//@ kiln_quotient_by
// Divides by the divisor's size. Granlund and Montgomery, "Division by invariant integers using
// multiplication", figure 5.1.
static inline uint kiln_quotient_by(int a, int multiplier, int shift) {
  int high = (int) ((uint) ((long) a * multiplier >> 32) + (uint) a);
  return (uint) (high >> shift) - (uint) (a >> 31);
}

//@ kiln_divide_by_int
static inline int kiln_divide_by_int(int a, int b, int multiplier, int shift) {
  return (int) (kiln_quotient_by(a, multiplier, shift) * (uint) (b >> 31 | 1));
}

//@ kiln_remainder_by_int
static inline int kiln_remainder_by_int(int a, int b, int multiplier, int shift) {
  uint sign = (uint) (b >> 31);
  return (int) ((uint) a + kiln_quotient_by(a, multiplier, shift) * (sign - ((uint) b ^ sign)));
}

//@ kiln_floor_div_by_int
static inline int kiln_floor_div_by_int(int a, int b, int multiplier, int shift) {
  int rest = kiln_remainder_by_int(a, b, multiplier, shift);
  return kiln_divide_by_int(a, b, multiplier, shift) - ((rest ^ b) < 0 && rest != 0);
}

//@ kiln_floor_mod_by_int
static inline int kiln_floor_mod_by_int(int a, int b, int multiplier, int shift) {
  int rest = kiln_remainder_by_int(a, b, multiplier, shift);
  return (rest ^ b) < 0 && rest != 0 ? rest + b : rest;
}

//@ kiln_shift_left_$T int long
static inline $T kiln_shift_left_$T($T a, int n) { return ($T) ((u$T) a << (n & $MASK)); }

//@ kiln_shift_right_$T int long
static inline $T kiln_shift_right_$T($T a, int n) { return a >> (n & $MASK); }

//@ kiln_shift_right_unsigned_$T int long
static inline $T kiln_shift_right_unsigned_$T($T a, int n) { return ($T) ((u$T) a >> (n & $MASK)); }

//@ kiln_min_$T int long
static inline $T kiln_min_$T($T a, $T b) { return a < b ? a : b; }

//@ kiln_max_$T int long
static inline $T kiln_max_$T($T a, $T b) { return a > b ? a : b; }

//@ kiln_abs_$T int long
static inline $T kiln_abs_$T($T a) { return a < 0 ? kiln_negate_$T(a) : a; }

//@ kiln_signum_$T int long
static inline int kiln_signum_$T($T a) { return (a > 0) - (a < 0); }

//@ kiln_compare_$T int long
static inline int kiln_compare_$T($T a, $T b) { return (a > b) - (a < b); }

//@ kiln_int_from_$T float double
static inline int kiln_int_from_$T($T a) {
#ifdef KILN_PTX
  if (sizeof(a) == 4) {
    int saturated;
    __asm__("cvt.rzi.s32.f32 %0, %1;" : "=r"(saturated) : "f"((float) a));
    return saturated;
  }
#endif
  return isnan(a) ? 0 : a >= 0x1p31f ? INT_MAX : a <= -0x1p31f ? INT_MIN : (int) a;
}

//@ kiln_long_from_$T float double
static inline long kiln_long_from_$T($T a) {
  return isnan(a) ? 0 : a >= 0x1p63f ? LONG_MAX : a <= -0x1p63f ? LONG_MIN : (long) a;
}

//@ kiln_min_$T float double
// NaN wins, and -0 is less than 0.
static inline $T kiln_min_$T($T a, $T b) {
  $T least = as_$T(as_$I(a) | as_$I(b));
#if KILN_PTX >= 80
  if (sizeof(a) == 4) {
    float native;
    __asm__("min.NaN.f32 %0, %1, %2;" : "=f"(native) : "f"((float) a), "f"((float) b));
    return native;
  }
#endif
  least = b < a ? b : least;
  return a < b ? a : least;
}

//@ kiln_max_$T float double
static inline $T kiln_max_$T($T a, $T b) {
  return -kiln_min_$T(-a, -b);
}

//@ kiln_signum_$T float double
static inline $T kiln_signum_$T($T a) { return a > 0 ? 1 : a < 0 ? -1 : a; }

//@ kiln_compare_$T float double
// -0 is less than 0, and NaN is the greatest.
static inline int kiln_compare_$T($T a, $T b) {
  if (isnan(a) || isnan(b)) {
    return (isnan(a) ? 1 : 0) - (isnan(b) ? 1 : 0);
  }
  return a < b ? -1 : a > b ? 1 : kiln_compare_$I(as_$I(a), as_$I(b));
}

//@ kiln_unknown_zero
#if defined(KILN_POCL)
// A compiler may not fold a weak constant, yet may load it once before a loop.
__attribute__((weak, visibility("hidden"))) constant int kiln_unknown_zero = 0;
#elif defined(KILN_RUSTICL)
#define kiln_unknown_zero ((int) get_work_dim() >> 2)
#endif

//@ kiln_unfolded_$T float double
// Gives its argument. Mesa folds x * 0 and x + 0 without regard to NaN, infinity or the sign of zero.
#ifdef KILN_RUSTICL
#define kiln_unfolded_$T(a) as_$T(as_$I(a) ^ kiln_unknown_zero)
#else
#define kiln_unfolded_$T(a) (a)
#endif

//@ kiln_unfolded_table
// Mesa would know the elements too, and aborts on some casts of a constant address.
#ifdef KILN_RUSTICL
#define kiln_unfolded_table(table) ((table) + kiln_unknown_zero)
#else
#define kiln_unfolded_table(table) table
#endif

//@ kiln_fma_float
#ifdef KILN_RUSTICL
// Its library gives some zeros the wrong sign. Where the product is exact, nothing needs fusing.
static inline float kiln_fma_float(float a, float b, float c) {
  float fused = fma(a, b, c);
  return a == 0 || b == 0 ? a * b + c : c == 0 ? a * b : fused == 0 && a * b == -c ? 0 : fused;
}
#else
#define kiln_fma_float fma
#endif

//@ kiln_mad_float
// Where the hardware has no fma, Mesa inlines a long function for each.
#ifdef KILN_RUSTICL
#define kiln_mad_float mad
#else
#define kiln_mad_float fma
#endif

//@ kiln_opaque_$T float double
// Gives its argument. PoCL's functions give garbage for a NaN or a huge value that its compiler sees.
static inline $T kiln_opaque_$T($T a) {
#ifdef KILN_POCL
  a = as_$T(as_$I(a) ^ kiln_unknown_zero);
#endif
  return a;
}

//@ kiln_$OP_$T OP=floor,ceil,rint float double
// PoCL's library copies the sign under a condition, which LLVM 19 can get wrong in vectors of AVX-512.
static inline $T kiln_$OP_$T($T a) {
#if defined(KILN_POCL) && defined(__AVX512F__) && __clang_major__ >= 17
  return __builtin_elementwise_$OP(a);
#else
  return $OP(a);
#endif
}

//@ kiln_round_$T float double
// Ties go up.
static inline $I kiln_round_$T($T a) {
  $T below = kiln_floor_$T(kiln_opaque_$T(a));
  return kiln_$I_from_$T(a - below >= 0.5f ? below + 1 : below);
}

//@ kiln_exact_power_$T float double
// Raises to a power by squaring, or gives NaN if any product had to be rounded.
static inline $T kiln_exact_power_$T($T base, int exponent) {
  $T power = 1;
  for (; exponent > 0; exponent >>= 1) {
    if ((exponent & 1) != 0) {
      power = fma(power, base, -(power * base)) == 0 ? power * base : NAN;
    }
    base = fma(base, base, -(base * base)) == 0 ? base * base : NAN;
  }
  return power;
}

//@ kiln_pow_$T float double
// Java promises exact results for an exponent of 1, and for integers where one can be exact. C
// gives 1 for a base of 1 with any exponent, and for -1 with an infinite one.
static inline $T kiln_pow_$T($T a, $T b) {
  if (b == 1 || b == 2) {
    return b == 1 ? a : a * a;
  }
  if (fabs(b) < 1100 && b == rint(b) && a == rint(a) && a != 0) {
    $T base = b >= 0 ? a : fma(a, 1 / a, ($T) -1) == 0 ? 1 / a : NAN;
    $T power = kiln_exact_power_$T(base, (int) fabs(b));
    if (isfinite(power) && power != 0) {
      return power;
    }
  }
  return fabs(a) == 1 && !isfinite(b) ? NAN : pow(a, b);
}

//@ kiln_exp_float
static inline float kiln_exp_float(float a) {
#ifdef KILN_POCL
  // PoCL makes no vectors of a loop that calls its own. This is 2^n e^r, by Taylor's series.
  float x = a > -104.0f ? a : -104.0f;
  x = x < 89.0f ? x : 89.0f;
  int n = (int) (x * 0x1.715476p0f + 256.5f) - 256;
  float r = (x - n * 0x1.62e4p-1f) - n * 0x1.7f7d1cp-20f;
  float rest = 1 / 24.0f + r * (1 / 120.0f + r * (1 / 720.0f + r * (1 / 5040.0f)));
  float power = 1 + (r + r * r * (0.5f + r * (1 / 6.0f + r * rest)));
  power = power * as_float((n / 2 + 127) << 23) * as_float((n - n / 2 + 127) << 23);
  return a == a ? power : a;
#else
  return exp(a);
#endif
}

//@ kiln_log_float
static inline float kiln_log_float(float a) {
#ifdef KILN_POCL
  // As above. With a = 2^n (1 + f) and s = f / (2 + f), this is the series of 2 artanh(s).
  bool isTiny = a < 0x1p-126f;
  uint bits = as_uint(isTiny ? a * 0x1p23f : a) - 0x3f3504f3;
  float n = (as_int(bits) >> 23) - (isTiny ? 23 : 0);
  float f = as_float((bits & 0x7fffff) + 0x3f3504f3) - 1;
  float s = f / (2 + f);
  float z = s * s;
  float rest = z * (2 / 3.0f + z * (2 / 5.0f + z * (2 / 7.0f + z * (2 / 9.0f))));
  float usual = n * 0x1.62e4p-1f + (f - (s * (f - rest) - n * 0x1.7f7d1cp-20f));
  float special = a == 0 ? -INFINITY : a < 0 ? NAN : a;
  return (a > 0) & (a < INFINITY) ? usual : special;
#else
  return log(a);
#endif
}

//@ kiln_log10_$T float double
// Java promises an exact result for a power of ten.
static inline $T kiln_log10_$T($T a) {
  $T near = log10(a);
  $T whole = rint(near);
  bool maybe = whole >= 0 && whole <= 22 && fabs(near - whole) < 1e-4f;
  return maybe && kiln_exact_power_$T(10, (int) whole) == a ? whole : near;
}

//@ kiln_significand
// Splits a positive finite float into 24 bits, the highest one set, and a power of two.
static inline ulong kiln_significand(float a, int *exponent) {
  int field = as_int(a) >> 23;
  uint bits = as_uint(a) & 0x7fffff;
  int shift = field == 0 ? clz(bits) - 8 : 0;
  *exponent = (field == 0 ? 1 - shift : field) - 150;
  return field == 0 ? bits << shift : bits | 0x800000;
}

//@ kiln_nearest_float
// Rounds bits * 2^exponent to even. There are over 25 bits, the lowest set if any were lost.
static inline float kiln_nearest_float(ulong bits, int exponent) {
  int drop = min(max(40 - (int) clz(bits), -149 - exponent), 63);
  ulong kept = (bits + ((1UL << (drop - 1)) - 1) + ((bits >> drop) & 1)) >> drop;
  long field = max(exponent + drop + 149, 0);
  return as_float((int) min((field << 23) + (long) kept, 0x7f800000L));
}

//@ kiln_divide_float
static inline float kiln_divide_float(float a, float b) {
#if defined(KILN_EXACT_DIVIDE_SQRT)
  return a / b;
#else
  // This device may be off by a few units in the last place, so divide as integers.
  if (a == 0 || b == 0 || !isfinite(a) || !isfinite(b)) {
    return a * (b == 0 ? copysign(INFINITY, b) : isinf(b) ? copysign(0.0f, b) : isnan(b) ? b : copysign(1.0f, b));
  }
  int above, below;
  ulong top = kiln_significand(fabs(a), &above) << 28;
  ulong bottom = kiln_significand(fabs(b), &below);
  float size = kiln_nearest_float(top / bottom | (top % bottom != 0), above - below - 28);
  return as_float(as_int(size) | ((as_int(a) ^ as_int(b)) & INT_MIN));
#endif
}

//@ kiln_sqrt_float
static inline float kiln_sqrt_float(float a) {
#if defined(KILN_EXACT_DIVIDE_SQRT)
  return sqrt(a);
#else
  if (!(a > 0) || isinf(a)) {
    return a < 0 ? NAN : a;
  }
  int exponent;
  ulong square = kiln_significand(a, &exponent);
  int shift = 28 + (exponent & 1);
  square <<= shift;
  // One step of Newton's method from the device's estimate is right or one too high.
  ulong root = (ulong) sqrt((float) square);
  root = (root + square / root) / 2;
  root -= root * root > square;
  return kiln_nearest_float(root | (root * root != square), (exponent - shift) / 2);
#endif
}

//@ kiln_tanh_$T float double
// PoCL stops just short of 1.
static inline $T kiln_tanh_$T($T a) { return fabs(a) > 22 ? (a < 0 ? -1 : 1) : tanh(a); }

//@ kiln_ceil_div_$T int long
static inline $T kiln_ceil_div_$T($T a, $T b) {
  return kiln_divide_$T(a, b) + ((a ^ b) >= 0 && kiln_remainder_$T(a, b) != 0);
}

//@ kiln_ceil_mod_$T int long
static inline $T kiln_ceil_mod_$T($T a, $T b) {
  $T rest = kiln_remainder_$T(a, b);
  return (rest ^ b) >= 0 && rest != 0 ? rest - b : rest;
}

//@ kiln_divide_unsigned_$T int long
static inline $T kiln_divide_unsigned_$T($T a, $T b) { return ($T) ((u$T) a / (u$T) b); }

//@ kiln_remainder_unsigned_$T int long
static inline $T kiln_remainder_unsigned_$T($T a, $T b) { return ($T) ((u$T) a % (u$T) b); }

//@ kiln_compare_unsigned_int
static inline int kiln_compare_unsigned_int(int a, int b) { return kiln_is_outside_int(a, b) - kiln_is_outside_int(b, a); }

//@ kiln_compare_unsigned_long
static inline int kiln_compare_unsigned_long(ulong a, ulong b) { return (a > b) - (a < b); }

//@ kiln_multiply_high_long
static inline long kiln_multiply_high_long(long a, long b) {
  return (long) (mul_hi((ulong) a, (ulong) b) - (ulong) (a < 0 ? b : 0) - (ulong) (b < 0 ? a : 0));
}

//@ kiln_unsigned_multiply_high_long
static inline long kiln_unsigned_multiply_high_long(ulong a, ulong b) { return (long) mul_hi(a, b); }

//@ kiln_add_overflows_$T int long
static inline bool kiln_add_overflows_$T($T a, $T b) {
  $T sum = kiln_add_$T(a, b);
  return (a < 0) == (b < 0) && (sum < 0) != (a < 0);
}

//@ kiln_subtract_overflows_$T int long
static inline bool kiln_subtract_overflows_$T($T a, $T b) {
  $T difference = kiln_subtract_$T(a, b);
  return (a < 0) != (b < 0) && (difference < 0) != (a < 0);
}

//@ kiln_multiply_overflows_int
static inline bool kiln_multiply_overflows_int(int a, int b) { return (long) a * b != kiln_multiply_int(a, b); }

//@ kiln_multiply_overflows_long
static inline bool kiln_multiply_overflows_long(long a, long b) {
  return kiln_multiply_high_long(a, b) != kiln_multiply_long(a, b) >> 63;
}

//@ kiln_unsigned_multiply_overflows_$T int long
static inline bool kiln_unsigned_multiply_overflows_$T(u$T a, u$T b) { return mul_hi(a, b) != 0; }

//@ kiln_integer_pow_$T int long
static inline $T kiln_integer_pow_$T(u$T base, $T n) {
  u$T power = 1;
  for (; n > 0; n >>= 1, base *= base) {
    power *= (n & 1) != 0 ? base : 1;
  }
  return ($T) power;
}

//@ kiln_pow_overflows_$T int long
// Any base but 0, 1 and -1 overflows within as many steps as the type has bits.
static inline bool kiln_pow_overflows_$T($T base, $T n) {
  $T power = 1;
  for (int step = 0; step < n && step <= $MASK; step++) {
    if (kiln_multiply_overflows_$T(power, base)) {
      return true;
    }
    power *= base;
  }
  return false;
}

//@ kiln_unsigned_pow_overflows_$T int long
static inline bool kiln_unsigned_pow_overflows_$T(u$T base, $T n) {
  u$T power = 1;
  for (int step = 0; step < n && step <= $MASK; step++) {
    if (mul_hi(power, base) != 0) {
      return true;
    }
    power *= base;
  }
  return false;
}

//@ kiln_bit_count_$T int long
static inline int kiln_bit_count_$T(u$T a) { return (int) popcount(a); }

//@ kiln_number_of_leading_zeros_$T int long
static inline int kiln_number_of_leading_zeros_$T(u$T a) { return a == 0 ? $MASK + 1 : (int) clz(a); }

//@ kiln_number_of_trailing_zeros_$T int long
static inline int kiln_number_of_trailing_zeros_$T(u$T a) { return (int) popcount(~a & (a - 1)); }

//@ kiln_highest_one_bit_$T int long
static inline $T kiln_highest_one_bit_$T(u$T a) { return a == 0 ? 0 : ($T) ((u$T) 1 << ($MASK - clz(a))); }

//@ kiln_lowest_one_bit_$T int long
static inline $T kiln_lowest_one_bit_$T(u$T a) { return ($T) (a & -a); }

//@ kiln_rotate_left_$T int long
static inline $T kiln_rotate_left_$T(u$T a, uint n) { return ($T) ((a << (n & $MASK)) | (a >> (-n & $MASK))); }

//@ kiln_rotate_right_$T int long
static inline $T kiln_rotate_right_$T(u$T a, uint n) { return kiln_rotate_left_$T(a, -n); }

//@ kiln_reverse_bytes_int
static inline int kiln_reverse_bytes_int(uint a) {
  return (int) ((a << 24) | ((a & 0xff00) << 8) | ((a >> 8) & 0xff00) | (a >> 24));
}

//@ kiln_reverse_bytes_long
static inline long kiln_reverse_bytes_long(ulong a) {
  return (long) (((ulong) kiln_reverse_bytes_int((uint) a) << 32) | (uint) kiln_reverse_bytes_int((uint) (a >> 32)));
}

//@ kiln_reverse_$T int long
// Swaps neighbouring bits, then pairs, then nibbles. All ones over 3, 5 and 17 are their masks.
static inline $T kiln_reverse_$T(u$T a) {
  u$T ones = ~(u$T) 0;
  a = ((a & ones / 3) << 1) | ((a >> 1) & ones / 3);
  a = ((a & ones / 5) << 2) | ((a >> 2) & ones / 5);
  a = ((a & ones / 17) << 4) | ((a >> 4) & ones / 17);
  return kiln_reverse_bytes_$T(a);
}

//@ kiln_compress_$T int long
static inline $T kiln_compress_$T(u$T a, u$T mask) {
  u$T result = 0;
  for (u$T bit = 1; mask != 0; mask &= mask - 1, bit <<= 1) {
    result |= (a & mask & -mask) != 0 ? bit : 0;
  }
  return ($T) result;
}

//@ kiln_expand_$T int long
static inline $T kiln_expand_$T(u$T a, u$T mask) {
  u$T result = 0;
  for (; mask != 0; mask &= mask - 1, a >>= 1) {
    result |= (a & 1) != 0 ? mask & -mask : 0;
  }
  return ($T) result;
}

//@ kiln_hash_code_$T int long
static inline int kiln_hash_code_$T(u$T a) { return (int) (a ^ ((ulong) a >> 32)); }

//@ kiln_hash_code_$T float double
static inline int kiln_hash_code_$T($T a) { return kiln_hash_code_$I(kiln_to_bits_$T(a)); }

//@ kiln_to_raw_bits_$T float double
// LLVM 19 takes some NaNs for positive that are not, and would drop a mask of their sign.
static inline $I kiln_to_raw_bits_$T($T a) { return as_$I(kiln_opaque_$T(a)); }

//@ kiln_to_bits_$T float double
// All NaNs become the quiet one without a sign.
static inline $I kiln_to_bits_$T($T a) {
  return isnan(a) ? as_$I(($T) INFINITY) | (($I) 1 << ($FRACTION - 1)) : as_$I(a);
}

//@ kiln_from_bits_int
static inline float kiln_from_bits_int(int a) { return as_float(a); }

//@ kiln_from_bits_long
static inline double kiln_from_bits_long(long a) { return as_double(a); }

//@ kiln_to_half_float
static inline short kiln_to_half_float(float a) {
  short bits;
  vstore_half_rte(a, 0, (private half *) &bits);
  return bits;
}

//@ kiln_from_half_short
static inline float kiln_from_half_short(short bits) { return vload_half(0, (private half *) &bits); }

//@ kiln_get_exponent_$T float double
// Not through fabs, which may leave a NaN its sign.
static inline int kiln_get_exponent_$T($T a) {
  return (int) (((kiln_to_raw_bits_$T(a) & as_$I(($T) INFINITY)) - as_$I(($T) 1)) >> $FRACTION);
}

//@ kiln_ulp_$T float double
static inline $T kiln_ulp_$T($T a) {
  $I field = as_$I(fabs(a)) >> $FRACTION;
  $I bits = field > $FRACTION ? (field - $FRACTION) << $FRACTION : ($I) 1 << max(field - 1, ($I) 0);
  return isfinite(a) ? as_$T(bits) : fabs(a);
}

//@ kiln_next_up_$T float double
static inline $T kiln_next_up_$T($T a) {
  return !(a < INFINITY) ? a : as_$T(a == 0 ? ($I) 1 : as_$I(a) + (a > 0 ? 1 : -1));
}

//@ kiln_next_down_$T float double
static inline $T kiln_next_down_$T($T a) { return -kiln_next_up_$T(-a); }

//@ kiln_next_after_$T float double
static inline $T kiln_next_after_$T($T a, double b) {
  return a < b ? kiln_next_up_$T(a) : a > b ? kiln_next_down_$T(a) : ($T) (a == b ? b : a + b);
}

//@ kiln_scalb_float
static inline float kiln_scalb_float(float a, int n) {
  if (a == 0 || !isfinite(a)) {
    return a;
  }
  int exponent;
  ulong bits = kiln_significand(fabs(a), &exponent) << 4;
  return copysign(kiln_nearest_float(bits, exponent - 4 + clamp(n, -400, 400)), a);
}

//@ kiln_scalb_double
// The odd part of the power comes first, so that only the last product can round.
static inline double kiln_scalb_double(double a, int n) {
  n = clamp(n, -2099, 2099);
  a *= as_double((long) (1023 + n % 512) << 52);
  for (int left = abs(n / 512); left > 0; left--) {
    a *= n < 0 ? 0x1p-512 : 0x1p512;
  }
  return a;
}

//@ kiln_print
// Starts an entry for a print with so many values, and returns where they go, or 0 without room.
static inline int kiln_print(kiln_fault *fault, int print, int values) {
  volatile global int *output = fault->output;
  int size = 1 + 2 * values;
  int at = output[0] <= output[1] ? atomic_add(output, size) : output[1];
  if (at < 0 || at > output[1] - size) {
    return 0;
  }
  output[at] = print;
  return at + 1;
}

//@ kiln_print_value
static inline void kiln_print_value(kiln_fault *fault, int at, int position, long bits) {
  if (at != 0) {
    fault->output[at + 2 * position] = (int) bits;
    fault->output[at + 2 * position + 1] = (int) (bits >> 32);
  }
}
