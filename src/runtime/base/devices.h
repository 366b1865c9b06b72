// Checking that a device is there before its backend is asked, so that the error says what is missing.
#pragma once

#include <c10/core/Device.h>
#include <c10/core/Stream.h>

#include <optional>

namespace capi::runtime {

// Throws Unsupported if there is no GPU that this process can use.
void need_cuda();

// These do not start the driver, so that a child which is forked later can still use the GPUs. They refuse only
// what is known not to be there.
void need_possible_cuda();
at::Device possible_device(at::Device device, const char* argument);
at::Device possible_gpu(std::optional<int64_t> index);

// Throws Unsupported if there is no device of that type.
void need_backend(at::DeviceType type);

// Refuses a device that is not there, as that argument. An accelerator comes back with its index.
at::Device existing_device(at::Device device, const char* argument);

// The same, with the backend started, as streams and allocators need.
at::Device started_device(at::Device device, const char* argument);
at::Stream started_stream(at::Stream stream, const char* argument);

// The same for the argument "index" of a cuda function.
at::Device started_gpu(std::optional<int64_t> index);

}  // namespace capi::runtime
