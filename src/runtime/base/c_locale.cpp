#include "runtime/base/c_locale.h"

#include <ATen/core/dispatch/Dispatcher.h>

#include <new>
#include <utility>

namespace capi::runtime {
namespace {

struct FractionalDefault {
  const char* name;
  const char* overload;
  const char* argument;
  double value;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the generator decides its length
constexpr FractionalDefault kFractionalDefaults[] = {
#include "fractional_defaults.inc"
    // These are not in Declarations.yaml.
    {"_test::leaky_relu", "", "v", 0.01},
    {"quantized::dropout", "", "p", 0.5},
    {"quantized::embedding_bag_2bit_prepack", "", "ratio", 0.16},
    {"quantized::embedding_bag_2bit_prepack_with_rowwise_min_max", "", "ratio", 0.16},
    {"quantized::embedding_bag_4bit_prepack", "", "ratio", 0.16},
    {"quantized::embedding_bag_4bit_prepack_with_rowwise_min_max", "", "ratio", 0.16},
};

// Nothing is written unless it was misread. The dispatcher has no way to replace a schema.
void correct_defaults() {
  for (const FractionalDefault& right : kFractionalDefaults) {
    const auto op = c10::Dispatcher::singleton().findSchema({right.name, right.overload});
    const auto place = op ? op->schema().argumentIndexWithName(right.argument) : std::nullopt;
    if (!place) continue;
    const std::optional<c10::IValue>& read = op->schema().arguments()[*place].default_value();
    if (read && read->isDouble() && read->toDouble() != right.value)
      const_cast<std::optional<c10::IValue>&>(read) = right.value;
  }
}

// What the host had set on this thread, while a CLocale hides it.
thread_local locale_t hidden_locale{};

}  // namespace

CLocale::CLocale() : outer_host_(hidden_locale) {
  static const locale_t plain = [] {
    correct_defaults();
    const locale_t made = newlocale(LC_ALL_MASK, "C", {});
    if (made == locale_t{}) throw std::bad_alloc();
    return made;
  }();
  before_ = uselocale(plain);
  if (outer_host_ == locale_t{}) hidden_locale = before_;
}

CLocale::~CLocale() {
  hidden_locale = outer_host_;
  uselocale(before_);
}

HostLocale::HostLocale() noexcept : host_(std::exchange(hidden_locale, {})) {
  if (host_ != locale_t{}) before_ = uselocale(host_);
}

HostLocale::~HostLocale() {
  hidden_locale = host_;
  if (host_ != locale_t{}) uselocale(before_);
}

}  // namespace capi::runtime
