#pragma once

#include <c10/util/intrusive_ptr.h>

#include "runtime/weights/catalog.h"

namespace capi::runtime {

class WeightsFile : public c10::intrusive_ptr_target {
 public:
  explicit WeightsFile(weights::Catalog contents) : catalog(std::move(contents)) {}

  const weights::Catalog catalog;
};

}  // namespace capi::runtime
