// Memory and copies. The host cannot touch device memory: its bytes lie at another address, which copies use.
#include <cuda.h>
#include <sys/mman.h>

#include <cstring>

#include "device/stand_in/machine.h"

using namespace stand_in;

namespace {

// Addresses are never reused, so a stale pointer faults too.
constexpr size_t kAddressSpace = size_t{1} << 41U;
constexpr size_t kAlignment = size_t{2} << 20U;
constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

char* device_addresses() {
  static auto* const start = static_cast<char*>(mmap(nullptr, 2 * kAddressSpace, PROT_NONE, kUnbacked, -1, 0));
  return start;
}

char* contents(const void* pointer) {
  auto* const address = const_cast<char*>(static_cast<const char*>(pointer));
  const bool on_device = address >= device_addresses() && address < device_addresses() + kAddressSpace;
  return on_device ? address + kAddressSpace : address;
}

cudaError_t release(void* pointer) {
  if (pointer == nullptr) return cudaSuccess;
  const auto found = machine().allocations.extract(static_cast<char*>(pointer));
  if (found.empty()) return cudaErrorInvalidValue;
  std::ignore = mmap(contents(pointer), found.mapped().bytes, PROT_NONE, kUnbacked | MAP_FIXED, -1, 0);
  return cudaSuccess;
}

// The change happens at once, unless it is captured.
template <class Change>
cudaError_t queue_change(const char* name, cudaStream_t stream, Change change) {
  return enter(Needs::Context, [&] {
    if (capture_of(stream) == nullptr) change();
    return queue(name, stream);
  });
}

template <class Pointer>
Pointer as_pointer(CUdeviceptr address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return enter(Needs::NoCapture, [&] {
    static size_t used = 0;
    const int device = this_thread().device;
    const size_t span = (bytes / kAlignment + 1) * kAlignment;
    if (std::cmp_greater(bytes, kDeviceBytes - device_bytes(device)) || span > kAddressSpace - used)
      return cudaErrorMemoryAllocation;
    char* const address = device_addresses() + std::exchange(used, used + span);
    if (mprotect(contents(address), bytes, PROT_READ | PROT_WRITE) != 0) return cudaErrorMemoryAllocation;
    machine().allocations[address] = {bytes, cudaMemoryTypeDevice, device};
    *pointer = address;
    return cudaSuccess;
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return enter(Needs::NoCapture, [&] {
    void* const address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, kUnbacked, -1, 0);
    if (address == MAP_FAILED) return cudaErrorMemoryAllocation;
    machine().allocations[static_cast<char*>(address)] = {bytes, cudaMemoryTypeHost, this_thread().device};
    *pointer = address;
    return cudaSuccess;
  });
}

cudaError_t cudaFree(void* pointer) {
  return enter(Needs::NoCapture, [&] { return release(pointer); });
}

cudaError_t cudaFreeHost(void* pointer) { return cudaFree(pointer); }

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return enter(Needs::Context, [&] {
    *total = kDeviceBytes;
    *free = kDeviceBytes - device_bytes(this_thread().device);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return enter(Needs::Driver, [&] {
    *attributes = {};
    attributes->device = cudaInvalidDeviceId;
    const auto* const address = static_cast<const char*>(pointer);
    const auto after = machine().allocations.upper_bound(address);
    if (after == machine().allocations.begin()) return;
    const auto& [start, allocation] = *std::prev(after);
    if (address >= start + allocation.bytes) return;
    attributes->type = allocation.type;
    attributes->device = allocation.device;
    attributes->devicePointer = const_cast<void*>(pointer);
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  return queue_change("copy", stream, [&] { std::memmove(contents(to), contents(from), bytes); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int /*to_device*/, const void* from, int /*from_device*/, size_t bytes,
                                cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return enter(Needs::NoCapture, [&] { return cudaMemcpyAsync(to, from, bytes, kind, nullptr); });
}

// Tests make tensors of many gigabytes, whose pages must stay untouched.
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  constexpr size_t kMostSet = size_t{64} << 20U;
  return queue_change("set", stream, [&] { std::memset(contents(to), value, std::min(bytes, kMostSet)); });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return cudaMemsetAsync(to, value, bytes, nullptr); }

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return static_cast<CUresult>(cudaMalloc(reinterpret_cast<void**>(address), bytes));
}

CUresult cuMemFree(CUdeviceptr address) { return static_cast<CUresult>(cudaFree(as_pointer<void*>(address))); }

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return static_cast<CUresult>(cudaMemcpy(to, as_pointer<const void*>(from), bytes, cudaMemcpyDeviceToHost));
}
