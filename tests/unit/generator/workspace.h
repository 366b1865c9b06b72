// A small world for the generator: declarations of our own, the headers of a LibTorch that has them, and a spec.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "generate.h"

struct Arg {
  std::string name;
  std::string schema_type = "Tensor";
  std::string default_value{};  // in C++, as Declarations.yaml has it
};

struct Op {
  std::string name;       // with its overload: sort.values
  std::vector<Arg> args;  // in the schema's order; one called `out` is an output
  std::string variants = "namespace";
  std::string result = "Tensor";
};

class Workspace : public testing::Test {
 protected:
  using Names = std::map<std::string, std::string>;

  Workspace();
  ~Workspace() override;

  // Writes Declarations.yaml, and the headers to go with it.
  void declare(const std::vector<Op>& ops) const;

  // These give the generator's report.
  std::string run();
  std::string publish();

  // The message that the generator fails with, having written nothing.
  std::string failure();

  // Each operator name, with its operator and overload; "(unavailable)" follows where it is.
  Names names() const;
  nlohmann::json function(const std::string& name) const;
  std::map<std::string, std::string> output() const;

  std::string read(const std::string& path) const;
  void write(const std::string& path, const std::string& text) const;
  void replace(const std::string& path, const std::string& from, const std::string& to) const;

  std::filesystem::path root;
  capigen::Request request;
};
