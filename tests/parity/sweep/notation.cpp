#include "parity/sweep/notation.h"

#include <ATen/ATen.h>
#include <ATen/MemoryOverlap.h>

#include <map>
#include <sstream>

#include "parity/sweep/inputs.h"

namespace {

const std::map<std::string, at::ScalarType> kDtypes = {{"float", at::kFloat}, {"double", at::kDouble},
                                                       {"long", at::kLong},   {"int", at::kInt},
                                                       {"byte", at::kByte},   {"char", at::kChar},
                                                       {"bool", at::kBool},   {"complex", at::kComplexFloat},
                                                       {"half", at::kHalf},   {"bfloat", at::kBFloat16},
                                                       {"short", at::kShort}, {"quint8", at::kQUInt8},
                                                       {"qint8", at::kQInt8}, {"cdouble", at::kComplexDouble}};

std::vector<int64_t> parse_ints(const std::string& text) {
  std::vector<int64_t> numbers;
  for (const std::string& piece : split(text, ',')) numbers.push_back(std::stoll(piece));
  return numbers;
}

at::Tensor after_step(const at::Tensor& tensor, const std::string& step) {
  if (step == "zero") return tensor.zero_();
  if (step == "nan" || step == "inf") return tensor.fill_(std::stod(step));
  if (step == "expanded") return tensor.flatten()[0].clone().expand(tensor.sizes());
  if (step == "spd") return at::matmul(tensor, tensor.mT()) + at::eye(tensor.size(-1));
  if (step == "coo") return tensor.to_sparse();
  if (step == "stray") return at::_sparse_coo_tensor_unsafe(tensor.view({1, -1}), at::ones(tensor.numel()), {4});
  if (step == "csr") return tensor.to_sparse_csr();
  if (step == "csc") return tensor.to_sparse_csc();
  if (step == "mkldnn") return tensor.to_mkldnn();
  if (step == "quantized") return at::quantize_per_tensor(tensor, 0.01, 2, at::kQUInt8);
  if (step == "nested") return at::_nested_tensor_from_tensor_list(tensor.unbind());
  return tensor.view(step == "scalar" ? std::vector<int64_t>() : parse_ints(step));
}

at::Tensor parse_tensor(const std::string& text) {
  const size_t open = text.find_first_of("[(");
  const size_t close = text.find_first_of("])");
  const at::ScalarType dtype = open == 0 ? at::kFloat : kDtypes.at(text.substr(0, open));
  const std::vector<int64_t> numbers = parse_ints(text.substr(open + 1, close - open - 1));
  at::Tensor tensor = text[open] == '[' ? sample(numbers, dtype) : at::tensor(numbers).to(dtype);
  for (const std::string& step : split(text.substr(close + 1), '.')) tensor = after_step(tensor, step);
  return tensor;
}

std::optional<c10::IValue> parse_tensors(const std::string& text, const std::string& type) {
  std::vector<at::Tensor> list;
  for (const std::string& piece : split(text, '+'))
    list.push_back(piece == "none" ? at::Tensor() : parse_tensor(piece));
  if (type == "tensor" && !list.empty()) return list.front();
  if (type == "tensor_list") return list;
  if (type != "optional_tensor_list") return std::nullopt;
  c10::List<std::optional<at::Tensor>> optionals;
  for (const at::Tensor& item : list) optionals.push_back(item.defined() ? std::optional(item) : std::nullopt);
  return optionals;
}

bool is_integers(const std::string& text) { return text.find_first_not_of("0123456789-,") == std::string::npos; }

std::optional<c10::IValue> parse_numbers(const std::string& text, const std::string& type) {
  if (type == "int_list") return parse_ints(text);
  if (type == "bool_list") {
    c10::List<bool> flags;
    for (const int64_t number : parse_ints(text)) flags.push_back(number != 0);
    return flags;
  }
  if (type == "double_list") {
    std::vector<double> numbers;
    for (const std::string& piece : split(text, ',')) numbers.push_back(std::stod(piece));
    return numbers;
  }
  if (type == "int" || type == "layout" || type == "memory_format") return parse_ints(text).front();
  if (type == "bool") return text == "1";
  if (type == "double") return std::stod(text);
  if (type == "scalar") return is_integers(text) ? c10::IValue(parse_ints(text).front()) : std::stod(text);
  return std::nullopt;
}

std::string show_dtype(at::ScalarType dtype) {
  for (const auto& [name, known] : kDtypes) {
    if (known == dtype) return name;
  }
  return c10::toString(dtype);
}

std::string show_tensor(const at::Tensor& tensor) {
  if (!tensor.defined()) return "none";
  if (tensor.is_nested()) return "[2,3,3].nested";
  if (tensor.is_meta()) return "meta";
  const std::string shape = "[" + c10::Join(",", tensor.sizes()) + "]";
  if (tensor.is_quantized()) return shape + ".quantized";
  const std::string dtype = tensor.scalar_type() == at::kFloat ? "" : show_dtype(tensor.scalar_type());
  static const std::map<at::Layout, std::string> layouts = {{at::kSparse, ".coo"},    {at::kSparseCsr, ".csr"},
                                                            {at::kSparseCsc, ".csc"}, {at::kSparseBsr, ".bsr"},
                                                            {at::kSparseBsc, ".bsc"}, {at::kMkldnn, ".mkldnn"}};
  if (tensor.layout() != at::kStrided) return dtype + shape + layouts.at(tensor.layout());
  if (at::has_internal_overlap(tensor) == at::MemOverlap::Yes) return dtype + shape + ".expanded";
  if (tensor.numel() == 0 || tensor.element_size() == 1) return dtype + shape;
  if (tensor.is_floating_point() || tensor.is_complex()) {
    const at::Tensor values = tensor.to(at::kComplexDouble);
    return dtype + shape +
           (values.isnan().any().item<bool>()   ? ".nan"
            : values.isinf().any().item<bool>() ? ".inf"
                                                : "");
  }
  if (tensor.numel() > 32) return dtype + shape;
  const at::Tensor values = tensor.to(at::kLong).contiguous();
  const std::string view = tensor.dim() == 0   ? ".scalar"
                           : tensor.dim() == 1 ? ""
                                               : "." + c10::Join(",", tensor.sizes());
  return dtype + "(" + c10::Join(",", at::IntArrayRef(values.const_data_ptr<int64_t>(), values.numel())) + ")" +
         view;
}

}  // namespace

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) {
    if (!piece.empty()) pieces.push_back(piece);
  }
  return pieces;
}

std::optional<c10::IValue> parse_value(const std::string& text, const Slot& slot) {
  const std::string& type = slot.type;
  if (text == "none") return slot.optional || type == "options" ? std::optional(c10::IValue()) : std::nullopt;
  if (text == "empty") {
    if (type == "string") return "";
    if (type == "string_list") return c10::List<std::string>();
    return type.ends_with("tensor_list") ? parse_tensors("", type) : parse_numbers("", type);
  }
  if (text.find_first_of("[(") != std::string::npos) return parse_tensors(text, type);
  if (text.find_first_of("0123456789-") == 0 || text.starts_with("nan") || text.starts_with("inf"))
    return parse_numbers(text, type);
  if (type == "dtype") return kDtypes.at(text);
  if (type == "options") {
    const auto fields = split(text, ',');
    return c10::ivalue::Tuple::create(Values{
        kDtypes.at(fields[0]), fields.size() > 1 ? c10::IValue(std::stoi(fields[1])) : c10::IValue(), {}, {}});
  }
  return type == "string" ? std::optional<c10::IValue>(text) : std::nullopt;
}

std::string show_value(const c10::IValue& value, const Slot& slot) {
  if (value.isNone()) return "none";
  if (value.isTensor()) return show_tensor(value.toTensor());
  if (value.isString()) return value.toStringRef().empty() ? "empty" : value.toStringRef();
  if (value.isBool()) return value.toBool() ? "1" : "0";
  if (value.isInt()) return slot.type == "dtype" ? show_dtype(value.toScalarType()) : std::to_string(value.toInt());
  if (value.isDouble()) {
    const std::string text = c10::str(value.toDouble());
    return is_integers(text) ? text + ".0" : text;
  }
  if (value.isTuple()) {
    const auto& fields = value.toTupleRef().elements();
    if (fields[0].isNone()) return "none";
    return show_dtype(fields[0].toScalarType()) + (fields[1].isNone() ? "" : c10::str(",", fields[1].toInt()));
  }
  if (!value.isList()) return value.tagKind();
  std::vector<std::string> items;
  for (const c10::IValue& item : value.toListRef()) items.push_back(show_value(item, slot));
  return items.empty() ? "empty" : c10::Join(slot.type.ends_with("tensor_list") ? "+" : ",", items);
}
