#include <gmock/gmock.h>

#include "unit/generator/workspace.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;

class Overrides : public Workspace {
 protected:
  void SetUp() override { declare({{"f", {{"self"}, {"tally", "Tensor?", "{}"}}}, {"g", {{"tally"}}}}); }

  std::string wrappers() const {
    return read("out/generated/unmanaged_0.cpp") + read("out/generated/unmanaged_1.cpp");
  }
};

TEST_F(Overrides, AWrittenArgumentStopsOnlyTheNamesThatTakeItFromBeingRepeated) {
  write("spec/overrides.yaml", "- {operators: ['f'], writes: [tally], reason: r}");
  run();
  EXPECT_EQ(function("f_tt")["repeatable"], false);
  EXPECT_EQ(function("f_t")["repeatable"], true);
  EXPECT_EQ(function("g_t")["repeatable"], true);
}

TEST_F(Overrides, AnOperatorThatRunsAutogradCallsTheHost) {
  run();
  EXPECT_THAT(wrappers(), testing::Not(HasSubstr("BackwardPass")));
  write("spec/overrides.yaml", "- {operators: ['g'], runs_autograd: true, reason: r}");
  run();
  EXPECT_THAT(wrappers(), HasSubstr("const runtime::BackwardPass pass;\n    at::_ops::g::call("));
  EXPECT_EQ(function("g_t")["calls_host"], true);
  EXPECT_EQ(function("g_t")["repeatable"], false);
  EXPECT_EQ(function("f_t")["calls_host"], false);
}

TEST_F(Overrides, OneStillMatchesAPublishedOperatorThatThisLibTorchLacks) {
  write("spec/overrides.yaml", "- {operators: ['g'], writes: [tally], reason: r}");
  publish();
  declare({{"h", {}}});
  run();
  EXPECT_EQ(function("g_t")["repeatable"], false);
}

TEST_F(Overrides, ACheckRunsInTheOverloadsThatHaveItsArgumentsAndInNoOthers) {
  run();
  EXPECT_THAT(wrappers(), testing::Not(HasSubstr("checks::")));
  write("spec/overrides.yaml", "- {operators: ['*'], checks: ['elements(tally, size(self, -1))'], reason: r}");
  run();
  EXPECT_THAT(wrappers(), AllOf(HasSubstr("checks::check_f("), testing::Not(HasSubstr("check_g"))));
  EXPECT_THAT(read("out/generated/preconditions.cpp"),
              AllOf(HasSubstr("elements(a_tally, size(a_self, -1));"),
                    HasSubstr(R"({"aten::f", check_f, {"self", "tally"}})")));
}

TEST_F(Overrides, OneWithNoEffectOrNoReasonIsAnError) {
  const std::pair<const char*, const char*> cases[] = {
      {"- {operators: ['g', 'gg'], writes: [tally], reason: r}", "'gg' in overrides.yaml matches no op"},
      {"- {operators: ['g'], writes: [self], reason: r}", "'self' in overrides.yaml matches no argument"},
      {"- {operators: ['g'], checks: ['finite(self)'], reason: r}", "has all the arguments of its check 'finite'"},
      {"- {operators: ['g'], checks: [finite], reason: r}", "the check 'finite' is not a call"},
      {"- {operators: ['g'], reason: r}", "'g' at line 1: it overrides nothing"},
      {"- {operators: ['g'], writes: [tally]}", "'reason' is missing"},
      {"- {operators: ['g'], writes: [tally], reason: ' '}", "'reason' is empty"},
      {"- {operators: ['g'], writes: tally, reason: r}", "the list 'writes'"},
      {"- {writes: [tally], reason: r}", "the list 'operators' is missing"}};
  for (const auto& [entry, cause] : cases) {
    write("spec/overrides.yaml", entry);
    EXPECT_THAT(failure(), AllOf(HasSubstr("overrides.yaml"), HasSubstr(cause)));
  }
}

}  // namespace
