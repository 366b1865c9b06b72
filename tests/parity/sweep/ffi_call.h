// Calls any function of the manifest through libffi, with LibTorch's boxed values in and out. It is a small
// binding, written from the calling convention alone.
#pragma once

#include <c10/core/Allocator.h>
#include <ffi.h>

#include <array>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "parity/sweep/overload.h"
#include "support/errors.h"

inline constexpr std::array<const char*, 2> kLayerNames = {"unmanaged", "managed"};

class FfiCall {
 public:
  // One C argument.
  struct Word {
    ffi_type* type;
    union {
      void* pointer;
      int64_t integer;
      int32_t number;
      double real;
      uint8_t byte;
    };
  };

  // Makes the C arguments, and the handles that they need, which live as long as this does.
  FfiCall(const nlohmann::json& function, std::string layer, const Values& params);
  FfiCall(const FfiCall&) = delete;
  ~FfiCall();

  // The C arguments of one parameter, which a test may spoil before the call.
  std::vector<Word>& words(size_t param) { return words_.at(param); }

  Outcome run(bool discard_results = false);

  // After a call that succeeded: the results, whose handles and arrays it releases.
  Values take_results();
  bool wrote_a_result() const;

  // How often a deleter that was passed has been called.
  int deleter_calls = 0;

 private:
  template <class Item>
  Item* keep(const std::vector<Item>& items);
  std::vector<Word> to_words(const std::string& type, bool optional, const c10::IValue& value);
  std::vector<Word> list_words(const std::string& item_type, const c10::IValue& list);
  void* to_pointer(const std::string& type, const c10::IValue& value);
  void* to_handle(const std::string& type, const c10::IValue& value);
  c10::IValue take_tensor(void* handle) const;

  const nlohmann::json& function_;
  std::string layer_;
  std::vector<std::vector<Word>> words_;
  std::vector<c10::DataPtr> memory_;
  std::vector<void*> managed_handles_;
  std::vector<std::array<int64_t, 5>> outs_;  // room for the largest value, then a count
};
