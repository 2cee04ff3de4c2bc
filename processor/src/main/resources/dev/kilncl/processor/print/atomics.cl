// The methods of Atomics, as kiln_atomic_METHOD_SPACE_TYPE. support.cl describes the sections.

//@ kiln_atomics_int
// OpenCL's own atomics take ints.

//@ kiln_atomics_long
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

//@ kiln_fence
// Has the scope of the device, where mem_fence has that of a group.
static inline void kiln_fence(void) {
#if defined(KILN_NVIDIA)
  __asm__ volatile("membar.gl;" ::: "memory");
#elif defined(KILN_POCL)
  // PoCL's mem_fence does nothing.
  __sync_synchronize();
#elif __OPENCL_C_VERSION__ >= 200
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
#else
  // The runtime lets only a simulator get here.
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

//@ kiln_launch_has_faulted
static inline bool kiln_launch_has_faulted(kiln_fault *fault) {
  return kiln_atomic_get_global_int(fault->record) != 0;
}

//@ kiln_atomic_get_$SPACE_$T SPACE=global,local int long float double
// Needs kiln_atomics_$I. OpenCL does not promise that a volatile load is atomic. PTX and PoCL's LLVM keep it whole.
static inline $T kiln_atomic_get_$SPACE_$T(volatile $SPACE $T *element) {
#if defined(KILN_PTX) || (defined(KILN_POCL) && defined(__LP64__))
  return *element;
#else
  return as_$T($ATOM_add((volatile $SPACE $I *) element, 0));
#endif
}

//@ kiln_atomic_set_$SPACE_$T SPACE=global,local int long float double
static inline void kiln_atomic_set_$SPACE_$T(volatile $SPACE $T *element, $T value) {
#ifdef KILN_PTX
  *element = value;
#else
  kiln_atomic_exchange_$SPACE_$T(element, value);
#endif
}

//@ kiln_atomic_exchange_$SPACE_$T SPACE=global,local int long float double
// Needs kiln_atomics_$I.
static inline $T kiln_atomic_exchange_$SPACE_$T(volatile $SPACE $T *element, $T value) {
  return as_$T($ATOM_xchg((volatile $SPACE $I *) element, as_$I(value)));
}

//@ kiln_atomic_compare_and_exchange_$SPACE_$T SPACE=global,local int long float double
// Needs kiln_atomics_$I.
static inline $T kiln_atomic_compare_and_exchange_$SPACE_$T(volatile $SPACE $T *element, $T expected, $T value) {
  return as_$T($ATOM_cmpxchg((volatile $SPACE $I *) element, as_$I(expected), as_$I(value)));
}

//@ kiln_atomic_add_$SPACE_$T SPACE=global,local int long
// Needs kiln_atomics_$I.
static inline $T kiln_atomic_add_$SPACE_$T(volatile $SPACE $T *element, $T value) {
  return ($T) $ATOM_add((volatile $SPACE u$T *) element, (u$T) value);
}

//@ kiln_atomic_$OP_$SPACE_int OP=min,max,and,or,xor SPACE=global,local
static inline int kiln_atomic_$OP_$SPACE_int(volatile $SPACE int *element, int value) {
  return atomic_$OP(element, value);
}

//@ kiln_atomic_$OP_$SPACE_long OP=min,max,and,or,xor SPACE=global,local
static inline long kiln_atomic_$OP_$SPACE_long(volatile $SPACE long *element, long value) {
#ifdef cl_khr_int64_extended_atomics
  return atom_$OP(element, value);
#else
  return kiln_retry_$OP_$SPACE_long(element, value);
#endif
}

//@ kiln_atomic_$OP_$SPACE_$T OP=min,max SPACE=global,local float double
static inline $T kiln_atomic_$OP_$SPACE_$T(volatile $SPACE $T *element, $T value) {
  return kiln_retry_$OP_$SPACE_$T(element, value);
}

//@ kiln_atomic_add_local_float
static inline float kiln_atomic_add_local_float(volatile local float *element, float value) {
#ifdef KILN_PTX
  // In local memory the instruction keeps subnormals.
  float old;
  __asm__ volatile("atom.shared.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(element), "f"(value) : "memory");
  return old;
#else
  return kiln_retry_add_local_float(element, value);
#endif
}

//@ kiln_atomic_add_local_double
static inline double kiln_atomic_add_local_double(volatile local double *element, double value) {
#ifdef KILN_PTX
  double old;
  __asm__ volatile("atom.shared.add.f64 %0, [%1], %2;" : "=d"(old) : "l"(element), "d"(value) : "memory");
  return old;
#else
  return kiln_retry_add_local_double(element, value);
#endif
}

//@ kiln_atomic_add_global_float
static inline float kiln_atomic_add_global_float(volatile global float *element, float value) {
#ifdef KILN_PTX
  // The instruction flushes subnormals. Beside so large a value none matters, and none results.
  if (fabs(value) >= 0x1p-100f) {
    float old;
    __asm__ volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(element), "f"(value) : "memory");
    return old;
  }
#endif
  return kiln_retry_add_global_float(element, value);
}

//@ kiln_atomic_add_global_double
static inline double kiln_atomic_add_global_double(volatile global double *element, double value) {
#ifdef KILN_PTX
  double old;
  __asm__ volatile("atom.global.add.f64 %0, [%1], %2;" : "=d"(old) : "l"(element), "d"(value) : "memory");
  return old;
#else
  return kiln_retry_add_global_double(element, value);
#endif
}

//@ kiln_retry_$OP_$SPACE_$T OP=add,min,max,and,or,xor SPACE=global,local long float double
static inline $T kiln_retry_$OP_$SPACE_$T(volatile $SPACE $T *element, $T value) {
  $T seen = kiln_atomic_get_$SPACE_$T(element);
  $T old;
  do {
    old = seen;
    $T next = kiln_update_$OP_$T(old, value);
    if (as_$I(next) != as_$I(old)) {
      seen = kiln_atomic_compare_and_exchange_$SPACE_$T(element, old, next);
    }
  } while (as_$I(seen) != as_$I(old));
  return old;
}

//@ kiln_update_add_$T int long
#define kiln_update_add_$T kiln_add_$T

//@ kiln_update_add_$T float double
#define kiln_update_add_$T(a, b) ((a) + (b))

//@ kiln_update_$OP_$T OP=min,max int long float double
#define kiln_update_$OP_$T kiln_$OP_$T

//@ kiln_update_and_$T int long
#define kiln_update_and_$T(a, b) ((a) & (b))

//@ kiln_update_or_$T int long
#define kiln_update_or_$T(a, b) ((a) | (b))

//@ kiln_update_xor_$T int long
#define kiln_update_xor_$T(a, b) ((a) ^ (b))

//@ kiln_update_exchange_$T int long float double
#define kiln_update_exchange_$T(a, b) (b)

//@ kiln_atomic_$OP_private_$T OP=add,min,max,and,or,xor,exchange int long float double
static inline $T kiln_atomic_$OP_private_$T(private $T *element, $T value) {
  $T old = *element;
  *element = kiln_update_$OP_$T(old, value);
  return old;
}

//@ kiln_atomic_set_private_$T int long float double
static inline void kiln_atomic_set_private_$T(private $T *element, $T value) { *element = value; }

//@ kiln_atomic_get_private_$T boolean byte short char int long float double
static inline $C kiln_atomic_get_private_$T(private $C *element) { return *element; }

//@ kiln_atomic_compare_and_exchange_private_$T int long float double
static inline $T kiln_atomic_compare_and_exchange_private_$T(private $T *element, $T expected, $T value) {
  $T old = *element;
  *element = as_$I(old) == as_$I(expected) ? value : old;
  return old;
}

//@ kiln_atomic_compare_and_exchange_private_$T boolean byte short char
static inline $C kiln_atomic_compare_and_exchange_private_$T(private $C *element, $C expected, $C value) {
  $C old = *element;
  *element = old == expected ? value : old;
  return old;
}

//@ kiln_word_of_$SPACE SPACE=global,local
// OpenCL has no atomics on less than an int. Memory comes in whole words.
static inline volatile $SPACE uint *kiln_word_of_$SPACE(volatile $SPACE uchar *part) {
  return (volatile $SPACE uint *) (part - ((size_t) part & 3));
}

//@ kiln_shift_in_word
static inline uint kiln_shift_in_word(size_t address, uint bytes) {
#ifdef __ENDIAN_LITTLE__
  return 8 * (address & 3);
#else
  return 8 * (4 - bytes - (address & 3));
#endif
}

//@ kiln_get_part_$SPACE SPACE=global,local
static inline uint kiln_get_part_$SPACE(volatile $SPACE uchar *part, uint bytes) {
  uint word = kiln_atomic_get_$SPACE_int((volatile $SPACE int *) kiln_word_of_$SPACE(part));
  return word >> kiln_shift_in_word((size_t) part, bytes);
}

//@ kiln_exchange_part_$SPACE SPACE=global,local
static inline uint kiln_exchange_part_$SPACE(volatile $SPACE uchar *part, uint bytes, uint expected, uint value) {
  volatile $SPACE uint *word = kiln_word_of_$SPACE(part);
  uint shift = kiln_shift_in_word((size_t) part, bytes);
  uint mask = ((1u << 8 * bytes) - 1) << shift;
  uint seen = kiln_atomic_get_$SPACE_int((volatile $SPACE int *) word);
  uint old;
  do {
    old = seen;
    if (((old ^ expected << shift) & mask) == 0) {
      seen = atomic_cmpxchg(word, old, (old & ~mask) | (value << shift & mask));
    }
  } while (seen != old);
  return old >> shift;
}

//@ kiln_atomic_get_$SPACE_$T SPACE=global,local boolean byte short char
static inline $C kiln_atomic_get_$SPACE_$T(volatile $SPACE $C *element) {
  return ($C) kiln_get_part_$SPACE((volatile $SPACE uchar *) element, sizeof($C));
}

//@ kiln_atomic_compare_and_exchange_$SPACE_$T SPACE=global,local boolean byte short char
static inline $C kiln_atomic_compare_and_exchange_$SPACE_$T(volatile $SPACE $C *element, $C expected, $C value) {
  return ($C) kiln_exchange_part_$SPACE((volatile $SPACE uchar *) element, sizeof($C), expected, value);
}
