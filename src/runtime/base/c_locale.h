// LibTorch reads numbers in schemas and in TorchScript with strtod, which under a locale with a decimal comma takes
// 0.01 for 0.
#pragma once

#include <clocale>

namespace capi::runtime {

// While it lives, this thread has the C locale. The process's own locale does not change. The first one also
// corrects the operators' defaults, which LibTorch read when it was loaded.
class CLocale {
 public:
  CLocale();
  CLocale(const CLocale&) = delete;
  CLocale& operator=(const CLocale&) = delete;
  ~CLocale();

 private:
  locale_t outer_host_;
  locale_t before_{};
};

// For a callback: while it lives, this thread again has the locale that the host gave it.
class HostLocale {
 public:
  HostLocale() noexcept;
  HostLocale(const HostLocale&) = delete;
  HostLocale& operator=(const HostLocale&) = delete;
  ~HostLocale();

 private:
  locale_t host_;
  locale_t before_{};
};

}  // namespace capi::runtime
