// Times NVIDIA's libraries as AlgorithmBenchmark times Kiln. Each argument is a job, such as
// sgemm:64x4096x4096, as Job.java describes. For each it prints the median, in milliseconds, of the
// wall clock from the call to the end of the work, or NaN if no library has that work.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <cufft.h>
#include <string>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <vector>

#define CHECK(call)                                                    \
  if (int status = (call)) {                                           \
    std::fprintf(stderr, "%s failed with status %d\n", #call, status); \
    std::exit(1);                                                      \
  }

constexpr std::chrono::milliseconds WARM_UP(500);
constexpr int RUNS = 41;

// As in Inputs.java.
__device__ unsigned scramble(unsigned bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352du;
  bits = (bits ^ bits >> 15) * 0x846ca68bu;
  return bits ^ bits >> 16;
}

template <typename T, typename Element> __global__ void fill(T *data, size_t length, Element element) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < length) {
    data[i] = element(unsigned(i));
  }
}

template <typename T> struct Array {
  T *data;

  explicit Array(size_t length) { CHECK(cudaMalloc(&data, length * sizeof(T))); }

  template <typename Element> Array(size_t length, Element element) : Array(length) {
    fill<<<(length + 255) / 256, 256>>>(data, length, element);
    CHECK(cudaDeviceSynchronize());
  }

  ~Array() { cudaFree(data); }
};

struct Bits {
  __device__ int operator()(unsigned i) const { return scramble(i); }
};

struct Fraction {
  __device__ float operator()(unsigned i) const { return (scramble(i) >> 8) * 0x1p-24f; }
};

struct Below {
  unsigned bound;
  __device__ int operator()(unsigned i) const { return scramble(i) % bound; }
};

struct Rising {
  long long top, length;
  __device__ int operator()(unsigned i) const { return i * top / length; }
};

struct Shuffled {
  unsigned length;
  __device__ int operator()(unsigned i) const { return i * 1000003ull % length; }
};

struct Starts {
  unsigned length, mean;
  __device__ int operator()(unsigned i) const {
    return i == 0 ? 0 : i == length / mean ? length : i * mean + scramble(i) % mean;
  }
};

template <typename Work> double median(Work work) {
  work();
  std::vector<double> times;
  auto warm = std::chrono::steady_clock::now() + WARM_UP;
  while (times.size() < RUNS) {
    auto start = std::chrono::steady_clock::now();
    work();
    CHECK(cudaDeviceSynchronize());
    std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (start > warm) {
      times.push_back(time.count());
    }
  }
  std::sort(times.begin(), times.end());
  return times[RUNS / 2];
}

// Times some calls of CUB in turn. Their temporary memory is allocated before the clock starts.
template <typename... Call> double time_calls(Call... calls) {
  size_t most = 1, bytes;
  ((calls(nullptr, bytes), most = std::max(most, bytes)), ...);
  Array<char> temporary(most);
  return median([&] { CHECK((int(calls(temporary.data, bytes = most)) | ...)); });
}

#define CUB(method, ...) [&](void *room, size_t &bytes) { return cub::method(room, bytes, __VA_ARGS__); }

double time_ints(const std::string &work, int n, int other) {
  Array<int> in(n, Bits{}), out(n), more(n);
  Array<float> floats(n, Fraction{}), floats_out(n), sums(n);
  static int *result;
  if (!result) {
    CHECK(cudaMallocHost(&result, 16));
  }
  if (work == "sum") {
    return time_calls(CUB(DeviceReduce::Sum, in.data, result, n));
  } else if (work == "scan") {
    return time_calls(CUB(DeviceScan::InclusiveSum, in.data, out.data, n));
  } else if (work == "sort") {
    return time_calls(CUB(DeviceRadixSort::SortKeys, in.data, out.data, n));
  } else if (work == "pairs") {
    return time_calls(CUB(DeviceRadixSort::SortPairs, floats.data, floats_out.data, in.data, out.data, n));
  } else if (work == "argMax") {
    return time_calls(CUB(DeviceReduce::ArgMax, floats.data, (float *) result, (long long *) result + 1, n));
  } else if (work == "segments") {
    Array<int> starts(n / other + 1, Starts{unsigned(n), unsigned(other)});
    return time_calls(
        CUB(DeviceSegmentedSort::SortKeys, in.data, out.data, n, n / other, starts.data, starts.data + 1));
  } else if (work == "sumByKey") {
    Array<int> keys(n, Below{unsigned(other)});
    return time_calls(
        CUB(DeviceRadixSort::SortPairs, keys.data, out.data, floats.data, floats_out.data, n),
        CUB(DeviceReduce::ReduceByKey, out.data, more.data, floats_out.data, sums.data, result,
            cuda::std::plus<float>(), n));
  } else if (work == "unique") {
    Array<int> keys(n, Below{unsigned(other)});
    return time_calls(CUB(DeviceRadixSort::SortKeys, keys.data, out.data, n),
                      CUB(DeviceSelect::Unique, out.data, more.data, result, n));
  } else if (work == "unique-sorted") {
    Array<int> keys(n, Rising{other, n});
    return time_calls(CUB(DeviceSelect::Unique, keys.data, out.data, result, n));
  } else if (work == "lowerBound") {
    Array<int> sorted(other, Rising{1 << 30, other}), values(n, Below{1 << 30});
    return median([&] {
      thrust::lower_bound(thrust::device, sorted.data, sorted.data + other, values.data, values.data + n, out.data);
    });
  }
  Array<int> places(n, Shuffled{unsigned(n)});
  if (work == "gather") {
    return median([&] { thrust::gather(thrust::device, places.data, places.data + n, in.data, out.data); });
  } else if (work == "scatter") {
    return median([&] { thrust::scatter(thrust::device, in.data, in.data + n, places.data, out.data); });
  }
  return NAN;
}

// CUBLAS_COMPUTE_32F keeps every bit of a float: it does not use TF32. To cuBLAS a row-major matrix
// is its transpose, so the factors change places.
template <typename T, typename Sum>
double time_product(const std::string &work, cudaDataType type, int m, int n, int k, int batches) {
  Array<T> a(size_t(m) * k * batches, Fraction{}), b(size_t(k) * n * batches, Fraction{});
  Array<Sum> c(size_t(m) * n * batches);
  bool turns_a = work.find("-ta") != std::string::npos, turns_b = work.find("-tb") != std::string::npos;
  bool is_wide = sizeof(Sum) == sizeof(double);
  cublasHandle_t handle;
  CHECK(cublasCreate(&handle));
  Sum one = 1, zero = 0;
  double time = median([&] {
    CHECK(cublasGemmStridedBatchedEx(
        handle, turns_b ? CUBLAS_OP_T : CUBLAS_OP_N, turns_a ? CUBLAS_OP_T : CUBLAS_OP_N, n, m, k, &one,
        b.data, type, turns_b ? k : n, size_t(k) * n, a.data, type, turns_a ? m : k, size_t(m) * k, &zero,
        c.data, is_wide ? CUDA_R_64F : CUDA_R_32F, n, size_t(m) * n, batches,
        is_wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  });
  cublasDestroy(handle);
  return time;
}

// The plan is made before the clock starts.
double time_transform(const std::string &work, int runs, int n) {
  Array<float> data(2 * size_t(runs) * n, Fraction{}), out(2 * size_t(runs) * n);
  cufftHandle plan;
  CHECK(work == "fft2" ? cufftPlan2d(&plan, runs, n, CUFFT_C2C)
                       : cufftPlan1d(&plan, n, work == "realFft" ? CUFFT_R2C : CUFFT_C2C, runs));
  auto points = (cufftComplex *) data.data, spectrum = (cufftComplex *) out.data;
  double time = median([&] {
    CHECK(work == "realFft" ? cufftExecR2C(plan, data.data, spectrum)
                            : cufftExecC2C(plan, points, spectrum, CUFFT_FORWARD));
  });
  cufftDestroy(plan);
  return time;
}

int main(int count, char **arguments) {
  for (int i = 1; i < count; i++) {
    char name[32];
    int a = 1, b = 1, c = 1, d = 1;
    std::sscanf(arguments[i], "%31[^:]:%dx%dx%dx%d", name, &a, &b, &c, &d);
    std::string work = name, kind = work.substr(0, work.find('-'));
    double time = kind == "sgemm"   ? time_product<float, float>(work, CUDA_R_32F, a, b, c, d)
                  : kind == "hgemm" ? time_product<half, float>(work, CUDA_R_16F, a, b, c, d)
                  : kind == "dgemm" ? time_product<double, double>(work, CUDA_R_64F, a, b, c, d)
                  : kind == "fft" || kind == "fft2" || kind == "realFft" ? time_transform(work, a, b)
                                                                         : time_ints(work, a, b);
    std::isnan(time) ? std::puts("NaN") : std::printf("%.6f\n", time);
  }
}
