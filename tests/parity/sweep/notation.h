// A short notation for the arguments of a call, with no spaces in it.
//
//   [2,3]  long[2,3]    a random tensor of that shape, float unless named
//   long(0,2)           a tensor with those values
//   .zero .nan .inf .spd .expanded          steps that change its values
//   .coo .csr .csc .mkldnn .quantized .nested    steps that change its layout
//   .stray              a sparse vector of 4 elements with these indices, which are not checked
//   .2,3  .scalar       a view with those sizes, or with none
//   a+b                 a list of tensors
//   2  0.5  1,1  text   a number, bool, list of numbers, string or dtype
//   float,2             options: a dtype, and LibTorch's number for a layout
//   none  empty         None; an empty list or string
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parity/sweep/overload.h"

// The pieces that are not empty.
std::vector<std::string> split(const std::string& text, char separator);

// Nothing if the text is not of the slot's type.
std::optional<c10::IValue> parse_value(const std::string& text, const Slot& slot);

// As near as the notation comes: it keeps a tensor's values only where they are a few integers, NaN or infinite.
std::string show_value(const c10::IValue& value, const Slot& slot);
