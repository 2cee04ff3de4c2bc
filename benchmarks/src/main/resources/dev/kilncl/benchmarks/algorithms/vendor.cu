// Times CUB and cuBLAS as AlgorithmBenchmark times Kiln. For each pair of arguments WORK SIZE it
// prints the median, in milliseconds, of the wall clock from the call to the end of the work.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <string>
#include <vector>

#define CHECK(call)                                                  \
  if (int status = (call)) {                                         \
    std::fprintf(stderr, "%s failed with status %d\n", #call, status); \
    std::exit(1);                                                    \
  }

constexpr std::chrono::milliseconds WARM_UP(500);
constexpr int RUNS = 41;

__device__ unsigned scramble(unsigned bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352du;
  bits = (bits ^ bits >> 15) * 0x846ca68bu;
  return bits ^ bits >> 16;
}

__device__ void draw(int &value, unsigned bits) { value = bits; }
__device__ void draw(char &value, unsigned) { value = 0; }
__device__ void draw(float &value, unsigned bits) { value = (bits >> 8) * 0x1p-24f; }
__device__ void draw(half &value, unsigned bits) { value = __float2half((bits >> 8) * 0x1p-24f); }

template <typename T> __global__ void fill(T *data, size_t length) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < length) {
    draw(data[i], scramble(i));
  }
}

template <typename T> struct Random {
  T *data;

  explicit Random(size_t length) {
    CHECK(cudaMalloc(&data, length * sizeof(T)));
    fill<<<(length + 255) / 256, 256>>>(data, length);
    CHECK(cudaDeviceSynchronize());
  }

  ~Random() { cudaFree(data); }
};

template <typename Work> double median(Work work) {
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

// CUB's temporary memory is allocated before the clock starts.
double time_cub(const std::string &work, int n) {
  Random<int> in(n), out(n);
  int *result;
  CHECK(cudaMallocHost(&result, sizeof(int)));
  size_t bytes = 0;
  auto call = [&](void *temporary) {
    return work == "sum"    ? cub::DeviceReduce::Sum(temporary, bytes, in.data, result, n)
           : work == "scan" ? cub::DeviceScan::InclusiveSum(temporary, bytes, in.data, out.data, n)
                            : cub::DeviceRadixSort::SortKeys(temporary, bytes, in.data, out.data, n);
  };
  CHECK(call(nullptr));
  Random<char> temporary(bytes);
  double time = median([&] { CHECK(call(temporary.data)); });
  cudaFreeHost(result);
  return time;
}

// CUBLAS_COMPUTE_32F keeps every bit of a float: it does not use TF32.
template <typename T> double time_cublas(cudaDataType type, int n) {
  size_t length = size_t(n) * n;
  Random<T> a(length), b(length);
  Random<float> c(length);
  cublasHandle_t handle;
  CHECK(cublasCreate(&handle));
  float one = 1, zero = 0;
  double time = median([&] {
    CHECK(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b.data, type, n, a.data, type, n,
                       &zero, c.data, CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  });
  cublasDestroy(handle);
  return time;
}

int main(int count, char **arguments) {
  for (int i = 1; i + 1 < count; i += 2) {
    std::string work = arguments[i];
    int size = std::atoi(arguments[i + 1]);
    std::printf("%.6f\n", work == "sgemm"   ? time_cublas<float>(CUDA_R_32F, size)
                          : work == "hgemm" ? time_cublas<half>(CUDA_R_16F, size)
                                            : time_cub(work, size));
  }
}
