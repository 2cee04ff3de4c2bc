// A work-item's KILN_RUN neighbouring elements, moved as one vector of up to 16 bytes. The code
// names one element at a time, and the driver sees that a run's loads are the same.

//@ kiln_word
typedef uint __attribute__((may_alias)) kiln_word;

//@ kiln_load_words
static inline uint4 kiln_load_words(global const void *run, int bytes) {
  return bytes == 16 ? *(global const uint4 *) run
      : bytes == 8 ? (uint4) (*(global const uint2 *) run, 0, 0)
      : (uint4) (*(global const kiln_word *) run, 0, 0, 0);
}

//@ kiln_store_words
static inline void kiln_store_words(global void *run, int bytes, uint4 words) {
  if (bytes == 16) {
    *(global uint4 *) run = words;
  } else if (bytes == 8) {
    *(global uint2 *) run = words.xy;
  } else {
    *(global kiln_word *) run = words.x;
  }
}

//@ kiln_word_at
static inline uint kiln_word_at(uint4 words, int at) {
  return at == 0 ? words.x : at == 1 ? words.y : at == 2 ? words.z : words.w;
}

//@ kiln_unpack_$T byte short char
#define kiln_unpack_$T(words, at) \
  ($C) (kiln_word_at(words, at * sizeof($C) / 4) >> at * sizeof($C) % 4 * 8)

//@ kiln_unpack_$T int float
#define kiln_unpack_$T(words, at) as_$T(kiln_word_at(words, at))

//@ kiln_unpack_$T long double
#define kiln_unpack_$T(words, at) as_$T(at == 0 ? words.xy : words.zw)

//@ kiln_pack_$T byte
#define kiln_pack_$T(e, at) \
  ((uchar) e[4 * at] | (uchar) e[4 * at + 1] << 8 | (uchar) e[4 * at + 2] << 16 | (uint) e[4 * at + 3] << 24)

//@ kiln_pack_$T short char
#define kiln_pack_$T(e, at) ((ushort) e[2 * at] | (uint) e[2 * at + 1] << 16)

//@ kiln_pack_$T int float
#define kiln_pack_$T(e, at) as_uint(e[at])

//@ kiln_pack_$T long double
#define kiln_pack_$T(e, at) (at % 2 == 0 ? as_uint2(e[at / 2]).x : as_uint2(e[at / 2]).y)

//@ kiln_load_in_run_$T byte short char int long float double
static inline $C kiln_load_in_run_$T(global const $C *aligned, int offset) {
  int bytes = KILN_RUN * sizeof($C);
  if (KILN_RUN == 1 || bytes < 4) {
    return aligned[offset];
  }
  int at = offset & (KILN_RUN - 1);
  uint4 words = kiln_load_words(aligned + (offset - at), bytes);
  return kiln_unpack_$T(words, at);
}

//@ kiln_store_in_run_$T byte short char int long float double
// The elements wait until the last has come.
static inline void kiln_store_in_run_$T(global $C *aligned, int at, $C value, $C *waiting) {
  int bytes = KILN_RUN * sizeof($C);
  if (KILN_RUN == 1 || bytes < 4) {
    aligned[at] = value;
    return;
  }
  waiting[at] = value;
  if (at == KILN_RUN - 1) {
    uint4 words = kiln_pack_$T(waiting, 0);
    if (bytes > 4) {
      words.y = kiln_pack_$T(waiting, 1);
    }
    if (bytes > 8) {
      words.z = kiln_pack_$T(waiting, 2);
      words.w = kiln_pack_$T(waiting, 3);
    }
    kiln_store_words(aligned, bytes, words);
  }
}
