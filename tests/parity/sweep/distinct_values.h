// Values of every type, no two alike, so that an argument which reaches the wrong place is noticed.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "parity/sweep/overload.h"

class DistinctValues {
 public:
  // There are only two bools, so the n-th takes this bit of n. Over all rounds no two agree, and each is both.
  static constexpr int kRounds = 5;
  explicit DistinctValues(int round) : round_(round), next_(round) {}

  c10::IValue make(const std::string& type, size_t length = 2);

  // One for each parameter of a function of the manifest.
  Values params_of(const nlohmann::json& function);

  // Whether only this holds each tensor, generator and storage that it has made.
  bool all_released() const;

 private:
  c10::IValue make_list(const std::string& type, size_t length);
  c10::IValue remember(c10::IValue object);

  int round_;
  int64_t next_;
  int bools_ = 0;
  Values objects_;
};

// The same kind and value; for an object, the very same one.
bool identical(const c10::IValue& left, const c10::IValue& right);

// Empty if they are identical, or else the first difference.
std::string difference(const Values& actual, const Values& expected);
