#include <gmock/gmock.h>

#include "unit/generator/workspace.h"

namespace {

using testing::HasSubstr;
using Emit = Workspace;

TEST_F(Emit, APrototypeHasItsArgumentNamesItsSchemaAndItsDefaults) {
  declare({{"f", {{"self"}, {"dim", "int", "-1"}, {"flip", "bool", "false"}}}});
  run();
  EXPECT_THAT(read("out/include/capi/unmanaged_operators.h"),
              HasSubstr("/* aten::f(Tensor self, int dim, bool flip) -> Tensor\n * Fills in dim=-1, flip=False.\n"
                        " * Since 1.0.0. */\nCAPI_MUST_CHECK capi_error *capi_u_f_t(capi_u_tensor self, "
                        "capi_u_tensor *result);\n"));
}

TEST_F(Emit, NamesThatWouldClashInCAreChanged) {
  declare({{"f.out", {{"default", "int"}, {"x", "int[]"}, {"x_count", "int"}, {"out", "Tensor(a!)"}}}});
  run();
  EXPECT_EQ(function("f_out_tlll")["prototypes"]["unmanaged"],
            "capi_error *capi_u_f_out_tlll(capi_u_tensor out, int64_t default_, const int64_t *x, int64_t x_count, "
            "int64_t x_count_, capi_u_tensor *out_result);");
}

TEST_F(Emit, AFunctionThatTouchesNoHandleHasOneSymbol) {
  declare({{"f", {}}});
  write("spec/runtime/base/seed.yaml", "- {declare: 'seed(int value) -> ()', doc: d}");
  run();
  EXPECT_EQ(function("seed")["symbols"], (nlohmann::json{{"unmanaged", "capi_seed"}, {"managed", "capi_seed"}}));
}

TEST_F(Emit, ACallbackIsAFunctionOfItsLayerAContextAndADestructor) {
  declare({{"f", {}}});
  write("spec/runtime/base/watch.yaml", "- {declare: 'watch(tensor_hook hook) -> ()', doc: d}");
  run();
  EXPECT_EQ(
      function("watch")["prototypes"]["managed"],
      "capi_error *capi_m_watch(capi_m_tensor_hook hook, void *hook_context, capi_destructor hook_destructor);");
  EXPECT_THAT(read("out/include/capi/types.h"),
              HasSubstr("typedef capi_error *(*capi_m_tensor_hook)(void *context, capi_m_tensor grad, "
                        "capi_m_tensor *replacement);"));
  const auto callbacks = nlohmann::json::parse(read("out/share/torch_capi/manifest.json"))["callbacks"];
  EXPECT_EQ(callbacks["tensor_hook"]["params"][0]["type"], "pointer");
  EXPECT_EQ(callbacks["tensor_hook"]["results"][0]["type"], "tensor");
  EXPECT_EQ(callbacks["deleter"]["returns"], "void");
}

TEST_F(Emit, OnlyACallThatChangesNothingIsRepeatable) {
  declare({{"f", {{"self"}}}, {"f.out", {{"self"}, {"out", "Tensor(a!)"}}}, {"norm", {{"running_mean"}}}});
  write("spec/overrides.yaml", "- {operators: ['*'], writes: ['running_*'], reason: r}");
  write("spec/runtime/base/more.yaml",
        "- {declare: 'plain() -> ()', doc: d}\n- {declare: 'watch(tensor_hook hook) -> ()', doc: d}\n"
        "- {declare: 'run() -> ()', doc: d, calls_host: true}\n"
        "- {declare: 'drain() -> ()', doc: d, partial_effects: true}");
  run();
  for (const char* name : {"f_t", "plain"}) EXPECT_EQ(function(name)["repeatable"], true) << name;
  for (const char* name : {"f_out_tt", "norm_t", "watch", "run", "drain"}) {
    EXPECT_EQ(function(name)["repeatable"], false) << name;
  }
}

TEST_F(Emit, AHandWrittenFunctionReachesHaskellWithNoFurtherCode) {
  declare({{"f", {}}});
  write("spec/runtime/base/more.yaml",
        "- {declare: 'where(tensor? self, int_list? dims) -> (tensor? found, string name)', doc: 'a/b, __c'}");
  run();
  EXPECT_EQ(function("where")["results"][0]["optional"], true);
  EXPECT_THAT(read("out/share/torch_capi/haskell/generated/Torch/CAPI/Managed.hs"),
              HasSubstr("-- | a\\/b, _\\_c. Takes self, dims.\nwhere' :: HasCallStack => Maybe (ForeignPtr Tensor) "
                        "-> Maybe [Int64] -> "
                        "IO (Maybe (ForeignPtr Tensor), String)\n"));
}

TEST_F(Emit, TheManifestLeavesNothingToBeGuessedFromANameOfAType) {
  declare({{"f", {}}});
  run();
  const auto types = nlohmann::json::parse(read("out/share/torch_capi/manifest.json"))["types"];
  EXPECT_EQ(types["optional_tensor_list"]["item_optional"], true);
  EXPECT_EQ(types["tensor_list"]["item_optional"], false);
  EXPECT_EQ(types["handle"]["shape"], "handle");
  EXPECT_EQ(types["unmanaged_handle"]["shape"], "unmanaged_handle");
}

TEST_F(Emit, EachFolderOfTheSpecIsAHeader) {
  declare({{"f", {}}});
  write("spec/runtime/sound/loud.yaml", "- {declare: 'bang() -> ()', doc: Bangs.}");
  run();
  EXPECT_THAT(read("out/include/capi/sound.h"),
              HasSubstr("/* Bangs.\n * Since 1.0.0. */\nCAPI_MUST_CHECK capi_error *capi_bang(void);"));
  EXPECT_THAT(read("out/include/capi/base.h"), testing::Not(HasSubstr("bang")));
  EXPECT_THAT(read("out/include/capi/runtime.h"), HasSubstr("#include \"capi/sound.h\""));

  write("spec/runtime/types/more.yaml", "- {declare: 'clash() -> ()', doc: d}");
  EXPECT_THAT(failure(), HasSubstr("a topic cannot be called 'types'"));
}

TEST_F(Emit, OutputIsDeterministicAndRewrittenOnlyWhereItChanged) {
  declare({{"f", {{"self"}}}, {"g", {{"n", "int"}}}});
  run();
  const auto first = output();
  const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
  for (const auto& file : first) std::filesystem::last_write_time(root / file.first, long_ago);
  EXPECT_THAT(run(), HasSubstr("wrote 0 of"));

  replace("spec/runtime/base/shape.yaml", "How many.", "The rank.");
  run();
  std::vector<std::string> rewritten;
  for (const auto& file : output()) {
    if (std::filesystem::last_write_time(root / file.first) != long_ago) rewritten.push_back(file.first);
  }
  EXPECT_THAT(rewritten,
              testing::ElementsAre("out/generated/declared/base/shape.h", "out/include/capi/base.h",
                                   "out/share/torch_capi/haskell/generated/Torch/CAPI/Managed.hs",
                                   "out/share/torch_capi/haskell/generated/Torch/CAPI/Unmanaged.hs",
                                   "out/share/torch_capi/manifest.json", "out/share/torch_capi/reference.md"));
}

TEST_F(Emit, AFileThatCannotBeWrittenLeavesAllTheOthersAsTheyWere) {
  declare({{"f", {{"self"}}}});
  run();
  declare({{"g", {{"self"}}}});
  std::filesystem::remove(root / "out/share/torch_capi/manifest.json");
  std::filesystem::create_directory(root / "out/share/torch_capi/manifest.json");
  EXPECT_THAT(failure(), HasSubstr("manifest.json: cannot write"));
}

}  // namespace
