// spec/python.yaml: what Python's torch does with the operators, beyond what their declarations say.
#pragma once

#include <filesystem>

#include "model/model.h"

namespace capigen {

PythonFacts parse_python_facts(const std::filesystem::path& path);

}  // namespace capigen
