// What stands around the values of a printed tensor. It is Python's text, so that a user can compare the two.
#include "declared/tensor/printing.h"

#include <c10/core/DefaultDtype.h>
#include <c10/core/GradMode.h>

#include <utility>

#include "declared/tensor/tensor_properties.h"
#include "runtime/base/capturing.h"
#include "runtime/base/python_float.h"
#include "runtime/base/refusals.h"
#include "runtime/base/sparse_parts.h"
#include "runtime/base/transformed.h"
#include "runtime/tensor/print_values.h"

namespace capi::runtime {
namespace {

using Notes = std::vector<std::string>;

constexpr std::string_view kOpening = "tensor(";

std::string print(const at::Tensor& tensor, const PrintOptions& options);

template <class Items>
std::string python_tuple(const Items& items) {
  return "(" + c10::Join(", ", items) + (items.size() == 1 ? ",)" : ")");
}

std::string size_note(const at::Tensor& tensor) {
  std::vector<std::string> sizes;
  for (const int64_t size : tensor.sizes()) sizes.push_back(std::to_string(size));
  return "size=" + python_tuple(sizes);
}

const char* layout_name(at::Layout layout) {
  switch (layout) {
    case at::kSparse: return "sparse_coo";
    case at::kSparseCsr: return "sparse_csr";
    case at::kSparseCsc: return "sparse_csc";
    case at::kSparseBsr: return "sparse_bsr";
    case at::kSparseBsc: return "sparse_bsc";
    case at::kMkldnn: return "_mkldnn";
    default: return "jagged";
  }
}

// The dtype is left out where a reader would infer it: from the values if they are shown, else from the default.
void note_dtype(const at::Tensor& tensor, bool shows_values, Notes& notes) {
  const at::ScalarType dtype = tensor.scalar_type();
  const at::ScalarType usual = c10::get_default_dtype_as_scalartype();
  const at::ScalarType usual_complex = usual == at::kDouble ? at::kComplexDouble : at::kComplexFloat;
  if (dtype == usual || (shows_values && (dtype == usual_complex || dtype == at::kLong || dtype == at::kBool)))
    return;
  notes.push_back(c10::str("dtype=torch.", c10::getDtypeNames(dtype).first));
}

std::string sparse_body(const at::Tensor& tensor, const PrintOptions& options, Notes& notes) {
  notes.push_back(size_note(tensor));
  if (!tensor.is_meta()) notes.push_back("nnz=" + std::to_string(tensor._nnz()));
  note_dtype(tensor, true, notes);
  std::string body;
  for (const auto& [name, part] : sparse_parts(tensor)) {
    if (!body.empty()) body.append(",\n").append(kOpening.size(), ' ');
    const std::string opening = c10::str(name, "=", kOpening);
    body += opening + (part.is_meta() ? "..." : print_values(part, kOpening.size() + opening.size(), options));
    body += part.is_meta() || part.numel() == 0 ? ", " + size_note(part) + ")" : ")";
  }
  return body;
}

std::string quantized_body(const at::Tensor& tensor, const PrintOptions& options, Notes& notes) {
  notes.push_back(size_note(tensor));
  note_dtype(tensor, true, notes);
  notes.push_back("quantization_scheme=torch." + c10::toString(tensor.qscheme()));
  if (tensor.qscheme() == at::kPerTensorAffine || tensor.qscheme() == at::kPerTensorSymmetric) {
    notes.push_back("scale=" + python_float(tensor.q_scale()));
    notes.push_back("zero_point=" + std::to_string(tensor.q_zero_point()));
  } else {
    notes.push_back("scale=" + print(tensor.q_per_channel_scales(), options));
    notes.push_back("zero_point=" + print(tensor.q_per_channel_zero_points(), options));
    notes.push_back("axis=" + std::to_string(tensor.q_per_channel_axis()));
  }
  return print_values(tensor.dequantize(), kOpening.size(), options);
}

std::string nested_body(const at::Tensor& tensor, const PrintOptions& options) {
  std::string items;
  for (const at::Tensor& item : tensor.detach().unbind())
    items += (items.empty() ? "\n" : ",\n") + print(item, options);
  std::string body = "[";
  for (const char character : items) body += character == '\n' ? std::string("\n  ") : std::string(1, character);
  return body + "\n]";
}

std::string body_of(const at::Tensor& tensor, const PrintOptions& options, Notes& notes) {
  if (tensor.is_nested()) return nested_body(tensor, options);
  if (tensor.is_quantized()) return quantized_body(tensor, options, notes);
  if (tensor.layout() != at::kStrided && !tensor.is_mkldnn()) return sparse_body(tensor, options, notes);
  const bool shows_values = !tensor.is_meta() && tensor.numel() > 0;
  if (tensor.is_meta() || (!shows_values && tensor.dim() != 1)) notes.push_back(size_note(tensor));
  note_dtype(tensor, shows_values, notes);
  if (tensor.is_meta()) return "...";
  return print_values(tensor.is_mkldnn() ? tensor.to_dense() : tensor, kOpening.size(), options);
}

void note_autograd(const at::Tensor& tensor, Notes& notes) {
  std::string step;
  try {
    step = tensor_grad_fn_name(tensor);
  } catch (const c10::Error&) {
    step = "Invalid";  // a view made under no-grad whose base has since changed
  }
  if (const size_t colon = step.rfind("::"); colon != std::string::npos) step.erase(0, colon + 2);
  if (!step.empty()) notes.push_back("grad_fn=<" + step + ">");
  if (step.empty() && tensor.requires_grad()) notes.emplace_back("requires_grad=True");
}

std::string names_note(const at::Tensor& tensor) {
  std::vector<std::string> names = tensor_names(tensor);
  for (std::string& name : names) name = name == "*" ? "None" : "'" + name + "'";
  return "names=" + python_tuple(names);
}

std::string print(const at::Tensor& tensor, const PrintOptions& options) {
  Notes notes;
  if (!tensor.is_cpu()) notes.push_back("device='" + tensor.device().str() + "'");
  std::string text = c10::str(tensor.is_nested() ? "nested_" : "", kOpening);
  const size_t indent = text.size();
  text += body_of(tensor, options, notes);
  if (tensor.layout() != at::kStrided) notes.push_back(c10::str("layout=torch.", layout_name(tensor.layout())));
  note_autograd(tensor, notes);
  if (tensor_has_names(tensor)) notes.push_back(names_note(tensor));

  // Python counts the last line of the body as two characters longer than it is.
  size_t column = text.size() - (text.rfind('\n') + 1) + 2;
  for (const std::string& note : notes) {
    const bool wraps = std::cmp_greater(column + 2 + note.size(), options.line_width) ||
                       (tensor.is_sparse() && &note == &notes.front());
    text += (wraps ? ",\n" + std::string(indent, ' ') : ", ") + note;
    column = (wraps ? indent : column + 2) + note.size();
  }
  return text + ")";
}

int64_t within(const char* name, int64_t value, int64_t least, int64_t most = INT64_MAX) {
  if (value < least) throw InvalidArgument(name, "is ", value, ", but must be at least ", least);
  if (value > most) throw InvalidArgument(name, "is ", value, ", but must be at most ", most);
  return value;
}

}  // namespace

std::string tensor_to_string(const at::Tensor& self) { return tensor_format(self, {}, {}, {}, {}, {}); }

std::string tensor_format(const at::Tensor& self, std::optional<int64_t> precision,
                          std::optional<int64_t> threshold, std::optional<int64_t> edge_items,
                          std::optional<int64_t> line_width, std::optional<bool> scientific) {
  constexpr int64_t kMostDigits = 100;
  constexpr int64_t kMostDimensions = 1000;  // each takes a level of the stack
  if (self.has_storage()) before_reading_memory(self.storage());
  if (self.dim() > kMostDimensions)
    throw InvalidArgument("self", "has ", self.dim(), " dimensions, too many to print");
  const PrintOptions usual;
  const c10::NoGradGuard no_grad;
  const OutsideTransforms plain;
  return print(without_wrappers(self),
               {static_cast<int>(within("precision", precision.value_or(usual.precision), 0, kMostDigits)),
                within("threshold", threshold.value_or(usual.threshold), 0),
                within("edge_items", edge_items.value_or(usual.edge_items), 1),
                within("line_width", line_width.value_or(usual.line_width), 1), scientific});
}

}  // namespace capi::runtime
