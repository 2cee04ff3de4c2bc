// Java's operations, where OpenCL C's differ. A program gets the sections that it names.
//
// A section starts with "//@ NAME [TYPE...]" and is instantiated once per type: $T is the type,
// $I the integer type of its size, and $MASK the number of its bits less one. A function called
// kiln_OPERATOR_TYPE is what that operator means for that type.

//@ kiln_fault
// What a work-item has thrown: the number of a site in the descriptor, or 0, and the details.
typedef struct { int site; int first; int second; } kiln_fault;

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
  if (record[0] == 0 && atomic_cmpxchg(record, 0, fault.site) == 0) {
    record[1] = fault.first;
    record[2] = fault.second;
    record[4] = (int) i;
    record[5] = (int) (i >> 32);
    record[6] = (int) j;
    record[7] = (int) (j >> 32);
    record[8] = (int) k;
    record[9] = (int) (k >> 32);
  }
}

//@ kiln_run
typedef struct { uint start; uint end; uint step; } kiln_run;

//@ kiln_my_run
// This work-item's share of an axis. A CPU wants one stretch, a GPU neighbours side by side.
static inline kiln_run kiln_my_run(uint count, uint width) {
  uint item = get_global_id(0);
  uint items = get_global_size(0);
#ifdef KILN_CPU
  uint stretch = (count + items * width - 1) / (items * width) * width;
  kiln_run run = {item * stretch, min((item + 1) * stretch, count), width};
#else
  kiln_run run = {item * width, count, items * width};
#endif
  return run;
}

//@ kiln_item_in_group
static inline uint kiln_item_in_group(void) {
  return get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}

//@ kiln_group_size
static inline uint kiln_group_size(void) {
  return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

//@ kiln_group
static inline uint kiln_group(void) {
  return get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
}

//@ kiln_add_$T int long
static inline $T kiln_add_$T($T a, $T b) { return ($T) ((u$T) a + (u$T) b); }

//@ kiln_subtract_$T int long
static inline $T kiln_subtract_$T($T a, $T b) { return ($T) ((u$T) a - (u$T) b); }

//@ kiln_multiply_$T int long
static inline $T kiln_multiply_$T($T a, $T b) { return ($T) ((u$T) a * (u$T) b); }

//@ kiln_negate_$T int long
static inline $T kiln_negate_$T($T a) { return ($T) -(u$T) a; }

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
  return isnan(a) ? 0 : a >= 0x1p31f ? INT_MAX : a <= -0x1p31f ? INT_MIN : (int) a;
}

//@ kiln_long_from_$T float double
static inline long kiln_long_from_$T($T a) {
  return isnan(a) ? 0 : a >= 0x1p63f ? LONG_MAX : a <= -0x1p63f ? LONG_MIN : (long) a;
}

//@ kiln_min_$T float double
// NaN wins, and -0 is less than 0.
static inline $T kiln_min_$T($T a, $T b) {
  return a < b ? a : b < a ? b : as_$T(as_$I(a) | as_$I(b));
}

//@ kiln_max_$T float double
static inline $T kiln_max_$T($T a, $T b) {
  return a > b ? a : b > a ? b : a == b ? as_$T(as_$I(a) & as_$I(b)) : a + b;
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

//@ kiln_round_$T float double
// Ties go up.
static inline $I kiln_round_$T($T a) {
  $T below = floor(a);
  return kiln_$I_from_$T(a - below >= 0.5f ? below + 1 : below);
}

//@ kiln_pow_$T float double
// C gives 1 for a base of 1 with any exponent, and for -1 with an infinite one.
static inline $T kiln_pow_$T($T a, $T b) { return fabs(a) == 1 && !isfinite(b) ? NAN : pow(a, b); }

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
