// The way a signature is written in spec/ and in the lock:
//
//     (tensor! self, int? dim) -> (tensor values, tensor indices)
//     (handle? handle) -> () returns void
//
// `?` marks an optional parameter and `!` one that the call writes to. Without `returns`, it returns an error.
#pragma once

#include <string>
#include <string_view>

#include "model/model.h"

namespace capigen {

Signature parse_signature(std::string_view text, const TypeTable& types);
std::string show_signature(const Signature& signature);

// That of the host's function behind a callback or a deleter, with the context that it gets first.
Signature callback_signature(const Type& type, const TypeTable& types);

}  // namespace capigen
