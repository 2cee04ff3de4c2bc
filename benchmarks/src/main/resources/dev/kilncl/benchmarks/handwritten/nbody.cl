#ifdef FAST_MATH
#define INVERSE_ROOT(x) rsqrt(x)
#else
#define INVERSE_ROOT(x) (1.0f / sqrt(x))
#endif

kernel void nbody(int n, global const float4 *restrict bodies, global float *restrict pulls) {
  int i = get_global_id(0);
  float4 own = bodies[i];
  float x = 0.0f, y = 0.0f, z = 0.0f;
#pragma unroll 8
  for (int j = 0; j < n; j++) {
    float4 other = bodies[j];
    float dx = other.x - own.x;
    float dy = other.y - own.y;
    float dz = other.z - own.z;
    float inverse = INVERSE_ROOT(dx * dx + dy * dy + dz * dz + 0.01f);
    float pull = other.w * inverse * inverse * inverse;
    x += dx * pull;
    y += dy * pull;
    z += dz * pull;
  }
  pulls[3 * i] = x;
  pulls[3 * i + 1] = y;
  pulls[3 * i + 2] = z;
}
