// The C text of types and comments, which the headers and the manifest share.
#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace capigen {

// The declaration of one type, on one line where `documented` is not set.
std::string c_struct(const Struct& type, bool documented);
std::string c_enum(const Enum& type);

// The opaque types, and the types of function pointers.
std::vector<std::string> c_typedefs(const Spec& spec, bool documented);

// A C comment, wrapped, that ends in a line break.
std::string c_comment(const std::vector<std::string>& paragraphs);

}  // namespace capigen
