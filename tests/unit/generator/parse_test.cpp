// What the generator makes of its input, and each way in which it refuses it.
#include <gmock/gmock.h>

#include <regex>

#include "unit/generator/workspace.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kFile = "Declarations.yaml";

class Parse : public Workspace {
 protected:
  // Each failure is met with good output in place, which must stay as it is.
  void SetUp() override {
    declare({{"first", {{"self"}}}, {"second", {{"self"}, {"n", "int", "1"}}}});
    run();
  }

  static auto blames_second(const std::string& cause) {
    return AllOf(HasSubstr(kFile), HasSubstr("'second'"), HasSubstr(cause));
  }
};

TEST_F(Parse, DefaultsAreReadAsCpp) {
  declare({{"f",
            {{"n", "int", "at::Reduction::Mean"},
             {"y", "float", "1.0e-05"},
             {"pad", "int[2]", "3"},
             {"dims", "int[]", "{-2,-1}"},
             {"empty", "int[2]", "{}"},
             {"bias", "Tensor?", "{}"},
             {"whole", "Scalar", "1"},
             {"real", "Scalar", "1.0"},
             {"text", "str", R"("\"\\")"},
             {"format", "MemoryFormat", "c10::MemoryFormat::Contiguous"}}}});
  run();
  const auto omitted = function("f")["omitted"];
  nlohmann::json defaults;
  for (const auto& argument : omitted) defaults.push_back(argument.at("default"));
  EXPECT_EQ(defaults.dump(), R"([1,1e-05,[3,3],[-2,-1],[],null,1,1.0,"\"\\","contiguous_format"])");
  EXPECT_EQ(omitted[0]["name"], "n");
  EXPECT_EQ(omitted[1]["name"], "y");
}

TEST_F(Parse, LineEndsAndAByteOrderMarkMakeNoDifference) {
  publish();
  const auto expected = output();
  for (const char* path : {kFile, "spec/names.lock", "spec/types.lock", "spec/enums.yaml", "spec/structs.yaml",
                           "spec/layers.yaml", "spec/version.txt", "spec/objects.yaml", "spec/overrides.yaml",
                           "spec/runtime/base/shape.yaml", "libtorch/ATen/ops/all_ops.h"}) {
    write(path, "\xEF\xBB\xBF" + std::regex_replace(read(path), std::regex("\n"), "\r\n"));
  }
  std::filesystem::remove_all(root / "out");
  EXPECT_THAT(run(), HasSubstr("0 not in the lock"));
  EXPECT_EQ(output(), expected);
}

TEST_F(Parse, AMissingOrEmptyFileIsAnError) {
  write(kFile, "");
  EXPECT_THAT(failure(), HasSubstr("Declarations.yaml: the file is empty"));
  write(kFile, "version 1\n");
  EXPECT_THAT(failure(), HasSubstr("Declarations.yaml: expected one YAML list"));
  std::filesystem::remove(root / kFile);
  EXPECT_THAT(failure(), HasSubstr("Declarations.yaml: cannot read: No such file"));
}

TEST_F(Parse, AFileCutAtAnyByteBeforeItsLastValueIsAnError) {
  const std::string whole = read(kFile);
  for (size_t length = 0; length <= whole.rfind("false"); ++length) {
    write(kFile, whole.substr(0, length));
    EXPECT_THAT(failure(), HasSubstr("Declarations.yaml: ")) << length;
  }
  write(kFile, whole.substr(0, whole.find("- name: second")));
  EXPECT_THAT(failure(), AllOf(HasSubstr("aten::second"), HasSubstr("cut short after 'first'")));
}

TEST_F(Parse, MalformedYamlIsAnError) {
  replace(kFile, "[Type, namespace]", "[Type, }");
  EXPECT_THAT(failure(), blames_second("malformed YAML at line"));
}

TEST_F(Parse, AnUnknownTypeIsAnError) {
  declare({{"second", {{"x", "Widget"}}}});
  EXPECT_THAT(failure(), blames_second("argument 'x': unknown type 'at::Widget'"));
  declare({{"second", {}, "namespace", "Widget"}});
  EXPECT_THAT(failure(), blames_second("result 'result': unknown type 'at::Widget'"));
}

TEST_F(Parse, AnUnknownDefaultIsAnError) {
  replace(kFile, "default: '1'", "default: 'at::kMany'");
  EXPECT_THAT(failure(), blames_second("argument 'n': default: 'at::kMany'"));
}

TEST_F(Parse, ArgumentsThatAreNotTheSchemasAreAnError) {
  replace(kFile, "name: n\n", "name: m\n");
  EXPECT_THAT(failure(), blames_second("the schema's argument 'n' is not declared"));
}

TEST_F(Parse, ADeclarationThatStandsTwiceIsAnError) {
  write(kFile, read(kFile) + read(kFile));
  EXPECT_THAT(failure(), HasSubstr("aten::first is declared twice"));
}

TEST_F(Parse, AMethodWithNoSelfIsAnError) {
  declare({{"second", {{"x"}}, "Tensor"}});
  EXPECT_THAT(failure(), blames_second("needs a tensor called self"));
}

TEST_F(Parse, DeclarationsOfAnotherVersionAreAnError) {
  const std::string header = "libtorch/ATen/ops/all_ops.h";
  replace(header, "int n", "float n");
  EXPECT_THAT(failure(), AllOf(blames_second("another version"), HasSubstr("float n")));
  replace(header, "\"second", "\"third");
  EXPECT_THAT(failure(), blames_second("LibTorch has no aten::second"));
  std::filesystem::remove_all(root / "libtorch");
  EXPECT_THAT(failure(), HasSubstr("libtorch/ATen/ops: cannot list"));
}

TEST_F(Parse, AFaultInTheSpecNamesItsFileAndEntry) {
  const std::pair<const char*, const char*> cases[] = {
      {"- {declare: 'f(widget w) -> ()', doc: d}", "unknown type 'widget'"},
      {"- {declare: 'f(int a, int a) -> ()', doc: d}", "'a' stands twice"},
      {"- {declare: 'f(int a)', doc: d}", "'->'"},
      {"- {declare: 'f() -> (options o)', doc: d}", "cannot be a result"},
      {"- {declare: 'f() -> ()'}", "'doc' is missing"},
      {"- {declare: 'f() -> ()', doc: d, constant: true}", "unknown key 'constant'"},
      {"- {declare: 'f() -> ()', doc: d}\n- {declare: 'f() -> ()', doc: d}", "declared twice"}};
  for (const auto& [text, cause] : cases) {
    write("spec/runtime/base/more.yaml", text);
    EXPECT_THAT(failure(), AllOf(HasSubstr("more.yaml: 'f' at line"), HasSubstr(cause)));
  }
}

TEST_F(Parse, AFlagIsAnyOfYamlsBooleans) {
  write("spec/runtime/base/more.yaml", "- {declare: 'f() -> ()', doc: d, constant_time: True}");
  run();
  EXPECT_EQ(function("f")["constant_time"], true);
  replace("spec/runtime/base/more.yaml", "True", "often");
  EXPECT_THAT(failure(), HasSubstr("'constant_time' is 'often', not true or false"));
}

TEST_F(Parse, AVersionIsThreeNumbers) {
  for (const char* text : {"", "1.2", "1.2.3.4", "1.2.x", "v1.2.3", "1.-2.3", "1.02.3", "1,2,3", "1.2.3\n1.2.4"}) {
    write("spec/version.txt", text);
    EXPECT_THAT(failure(), AllOf(HasSubstr("version.txt: "), HasSubstr("is not a version"))) << text;
  }
}

TEST_F(Parse, DeclarationsOutsideATopicAreNotPassedOver) {
  write("spec/runtime/loose.yaml", "- {declare: 'f() -> ()', doc: d}");
  EXPECT_THAT(failure(), HasSubstr("loose.yaml: it belongs in the folder of a topic"));
}

}  // namespace
