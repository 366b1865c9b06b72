// The arguments of a THC function, with the element type taken out of their C++ type so that one implementation
// serves all. None has a destructor, since an error handler may longjmp over them.
#pragma once

#include <ATen/core/Tensor.h>
#include <c10/util/StringUtil.h>

#include <array>
#include <atomic>
#include <concepts>
#include <limits>
#include <stdexcept>
#include <string>

#include "thc/exported.h"

namespace capi::thc {

// Which of the fourteen types of tensor.
struct Kind {
  at::ScalarType dtype;
  bool host;

  bool operator==(const Kind&) const = default;
};

// THC's char is int8 even where C's is unsigned.
template <class Element>
using Stored = std::conditional_t<std::same_as<Element, char>, int8_t, Element>;

#define THC_GENERIC_FILE "thc/generic/kinds.h"
#include "THC/THCGenerateAllTypes.h"

// What a pointer to any type of tensor points at. The TensorImpl is never changed, only replaced, so an input keeps
// its shape while a result that is the same tensor takes another.
struct Box {
  at::Tensor value;  // of sizes {0} when it is empty
  Kind kind;
  std::atomic<int64_t> references{1};
};

// A failure that is one argument's fault.
struct Refusal : std::runtime_error {
  Refusal(int argument, const std::string& text) : std::runtime_error(text), position(argument) {}

  int position;
};

class Argument {
 public:
  // `names` are those of all the arguments, with commas between. Positions count from 1.
  void bind(const char* names, int position) {
    names_ = names;
    position_ = position;
  }

  // The pieces continue "argument 'src' ...".
  template <class... Pieces>
  [[noreturn]] void refuse(const Pieces&... pieces) const {
    throw Refusal(position_, c10::str("argument ", name(), " ", pieces...));
  }

  // In quotes.
  [[nodiscard]] std::string name() const;

 private:
  const char* names_ = "";
  int position_ = 0;
};

struct Int : Argument {
  Int(int64_t given) : value(given) {}
  operator int64_t() const { return value; }

  int64_t value;
};

// Up to five sizes or places that came as separate arguments.
struct Ints : Argument {
  template <std::same_as<long>... Longs>
  explicit Ints(Longs... given) : items{given...}, count(sizeof...(given)) {}
  [[nodiscard]] at::IntArrayRef list() const { return {items.data(), count}; }

  std::array<int64_t, 5> items;
  size_t count;
};

// An element of any type, as an argument or a result. By default it is what a failure gives: 0, or NaN.
class Number : public Argument {
 public:
  Number() = default;
  template <std::integral Element>
  Number(Element given) : integer_(static_cast<Stored<Element>>(given)), is_integer_(true) {}
  template <std::floating_point Element>
  Number(Element given) : floating_(given) {}

  [[nodiscard]] at::Scalar scalar() const { return is_integer_ ? at::Scalar(integer_) : at::Scalar(floating_); }

  template <class Element>
  [[nodiscard]] Element as() const {
    const bool from_integer = is_integer_ || std::integral<Element>;
    return from_integer ? static_cast<Element>(integer_) : static_cast<Element>(floating_);
  }

 private:
  int64_t integer_ = 0;
  double floating_ = std::numeric_limits<double>::quiet_NaN();
  bool is_integer_ = false;
};

// NULL is refused when the pointer is used.
template <class Target>
struct Pointer : Argument {
  Pointer(Target* given) : pointer(given) {}

  Target* operator->() const {
    if (pointer == nullptr) refuse("is NULL");
    return pointer;
  }
  Target& operator*() const { return *operator->(); }

  Target* pointer;
};

struct Sizes : Pointer<const THLongStorage> {
  using Pointer::Pointer;
  [[nodiscard]] at::IntArrayRef list() const;
};

// A tensor. Using one that is NULL, or of another type than the prototype's, refuses it.
class Operand : public Argument {
 public:
  template <class Tensor>
  Operand(const Tensor* given) : box_(reinterpret_cast<Box*>(const_cast<Tensor*>(given))), kind_(kind_of(given)) {}

  [[nodiscard]] Box& box() const;
  const at::Tensor& operator*() const { return box().value; }
  const at::Tensor* operator->() const { return &box().value; }

  // As TH has them: an empty tensor has no dimensions.
  [[nodiscard]] int64_t dims() const { return (*this)->numel() == 0 ? 0 : (*this)->dim(); }
  [[nodiscard]] at::IntArrayRef sizes() const { return (*this)->sizes().slice(0, dims()); }

  // Each refuses the argument at fault.
  void need_dims(int64_t count) const;
  void need_elements() const;
  void need_dimension(const Int& dimension) const;
  void need_sizes(at::IntArrayRef wanted) const;

  // The elements in the shape of `model`, which must have as many.
  [[nodiscard]] at::Tensor shaped_like(const Operand& model) const;

 private:
  Box* box_;
  Kind kind_;
};

// A new tensor, as a result.
struct Made {
  Box* box = nullptr;

  template <class Tensor>
  operator Tensor*() const {
    return reinterpret_cast<Tensor*>(box);
  }
};

}  // namespace capi::thc
