// Spoils the arguments of one overload in every way, in child processes that have limits on time and memory.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>

struct Tally {
  int64_t overloads = 0;
  int64_t without_valid_call = 0;
  int64_t calls = 0;
  int64_t refused = 0;  // as invalid_argument
  int64_t faults = 0;
};

// Prints a line for each fault. With `audit`, a call that a check refuses is also given to LibTorch, and is printed
// if that returns a result.
void sweep_overload(const nlohmann::json& function, bool audit, Tally& tally);
