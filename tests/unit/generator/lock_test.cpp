#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "unit/generator/workspace.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;

class Lock : public Workspace {
 protected:
  void SetUp() override {
    declare({{"f.one", {{"a", "int"}, {"b", "int"}}}});
    publish();
  }

  Names after(const std::vector<Op>& ops) {
    declare(ops);
    run();
    return names();
  }

  std::string wrappers() const {
    return read("out/generated/unmanaged_0.cpp") + read("out/generated/unmanaged_1.cpp");
  }
};

TEST_F(Lock, HoldsEachNameOnASortedLine) {
  std::istringstream lock(read("spec/names.lock"));
  std::vector<std::string> lines;
  for (std::string line; std::getline(lock, line);) {
    if (!line.starts_with('#')) lines.push_back(line);
  }
  EXPECT_TRUE(std::ranges::is_sorted(lines));
  EXPECT_THAT(lines, testing::IsSupersetOf({"f_ll function aten::f.one (int a, int b) -> (tensor result)",
                                            "release layer (handle? handle) -> () returns void",
                                            "tensor_dim runtime (tensor self) -> (int dim)"}));
}

TEST_F(Lock, ANameKeepsTheReleaseThatFirstHadIt) {
  const Op first = {"f.one", {{"a", "int"}, {"b", "int"}}};
  write("spec/version.txt", "1.9.0");
  declare({first, {"g", {}}});
  publish();
  write("spec/version.txt", "1.10.0");
  declare({{"a", {}}, {"g", {}}});
  publish();
  EXPECT_EQ(function("f_ll")["since"], "1.0.0");
  EXPECT_EQ(function("tensor_dim")["since"], "1.0.0");
  EXPECT_EQ(function("g")["since"], "1.9.0");
  EXPECT_EQ(function("a")["since"], "1.10.0");
  EXPECT_THAT(read("spec/names.lock"),
              testing::EndsWith("# Since 1.9.0\ng function aten::g () -> (tensor result)\n"
                                "# Since 1.10.0\na function aten::a () -> (tensor result)\n# End.\n"));
}

TEST_F(Lock, TheVersionCannotGoBack) {
  write("spec/version.txt", "0.9.0");
  EXPECT_THAT(failure(), HasSubstr("it has names of release 1.0.0, but version.txt says 0.9.0"));
}

TEST_F(Lock, ANameWithNoReleaseIsAnError) {
  replace("spec/names.lock", "# Since 1.0.0\n", "");
  EXPECT_THAT(failure(), HasSubstr("no line '# Since <version>' comes before it"));
}

TEST_F(Lock, ChangesOnlyOnRequestAndSaysWhatCameAndWent) {
  const std::string before = read("spec/names.lock");
  declare({{"g", {}}});
  EXPECT_THAT(run(), HasSubstr("1 unavailable, 1 not in the lock"));
  EXPECT_EQ(read("spec/names.lock"), before);
  request.require_lock = true;
  EXPECT_THAT(failure(), HasSubstr("the locks lack 1 names"));
  request.require_lock = false;
  EXPECT_THAT(publish(), HasSubstr("came  g  aten::g\nwent  f_ll  aten::f.one\n"));
  EXPECT_THAT(read("spec/names.lock"), AllOf(HasSubstr("\nf_ll "), HasSubstr("\ng ")));
}

TEST_F(Lock, ARemovedOperatorKeepsItsSymbolsAndItsPrototypes) {
  const auto prototypes = function("f_ll")["prototypes"];
  EXPECT_EQ(after({{"g", {}}}), (Names{{"f_ll", "f.one (unavailable)"}, {"g", "g"}}));
  EXPECT_EQ(function("f_ll")["prototypes"], prototypes);
  EXPECT_THAT(read("out/generated/exports.map"), AllOf(HasSubstr(" f_ll;"), HasSubstr("capi_m_f_ll;")));
}

TEST_F(Lock, ANewTrailingDefaultIsFilledIn) {
  EXPECT_EQ(after({{"f.one", {{"a", "int"}, {"b", "int"}, {"c", "float", "2.5"}}}}),
            (Names{{"f_ll", "f.one"}, {"f_lld", "f.one"}}));
  EXPECT_THAT(wrappers(), HasSubstr("call_f_one(\"f_ll\", a, b, 2.5, result)"));
}

TEST_F(Lock, AnArgumentMadeOptionalKeepsItsOldFormAndGainsANewName) {
  EXPECT_EQ(after({{"f.one", {{"a", "int"}, {"b", "int?"}}}}), (Names{{"f_ll", "f.one"}, {"f_ll_one", "f.one"}}));
  EXPECT_THAT(function("f_ll")["prototypes"]["unmanaged"], HasSubstr("int64_t a, int64_t b,"));
  EXPECT_THAT(function("f_ll_one")["prototypes"]["unmanaged"], HasSubstr("int64_t a, const int64_t *b,"));
  EXPECT_THAT(wrappers(), HasSubstr("call_f_one(\"f_ll\", a, &b, result)"));
}

TEST_F(Lock, AHandleMadeOptionalStillRefusesNullUnderItsOldName) {
  declare({{"g", {{"x"}}}});
  publish();
  after({{"g", {{"x", "Tensor?"}}}});
  EXPECT_THAT(wrappers(), HasSubstr("if (!x) return missing_argument(\"g_t\", \"x\");"));
}

TEST_F(Lock, ARenamedArgumentKeepsItsPublishedName) {
  EXPECT_EQ(after({{"f.one", {{"first", "int"}, {"b", "int"}}}}), (Names{{"f_ll", "f.one"}}));
  EXPECT_EQ(function("f_ll")["params"][0]["name"], "a");
}

TEST_F(Lock, AnyOtherChangeMakesTheNameUnavailable) {
  const Names displaced = {{"f_ll", "f.one (unavailable)"}, {"f_ll_one", "f.one"}};
  EXPECT_EQ(after({{"f.one", {{"a", "int"}, {"b", "int[]"}}}}), displaced);
  EXPECT_EQ(after({{"f.one", {{"b", "int"}, {"a", "int"}}}}), displaced);
  EXPECT_EQ(after({{"f.one", {{"a", "int"}, {"b", "int"}}, "namespace", "bool"}}), displaced);
  EXPECT_EQ(after({{"f.one", {{"a", "int"}, {"b", "int"}, {"c"}}}}),
            (Names{{"f_ll", "f.one (unavailable)"}, {"f_llt", "f.one"}}));
}

TEST_F(Lock, ANewcomerTakesItsQualifiedNameAndThenV2) {
  const Op one = {"f.one", {{"a", "int"}, {"b", "int"}}};
  EXPECT_EQ(after({{"f.two", {{"a", "int"}, {"b", "int[]"}}}, one}),
            (Names{{"f_ll", "f.one"}, {"f_ll_two", "f.two"}}));
  publish();
  EXPECT_EQ(after({{"f.two", {{"a", "int[]"}, {"b", "int[]"}}}, one}),
            (Names{{"f_ll", "f.one"}, {"f_ll_two", "f.two (unavailable)"}, {"f_ll_two_v2", "f.two"}}));
}

TEST_F(Lock, AHandWrittenFunctionCanNeitherChangeNorGo) {
  replace("spec/runtime/base/shape.yaml", "int dim", "double dim");
  EXPECT_THAT(failure(), HasSubstr("'tensor_dim' in shape.yaml differs from what names.lock has published"));
  replace("spec/runtime/base/shape.yaml", "tensor_dim", "tensor_rank");
  EXPECT_THAT(failure(), HasSubstr("'tensor_dim' is published in names.lock, but no longer declared"));
}

TEST_F(Lock, ALayerFunctionCannotLeaveALayer) {
  replace("spec/layers.yaml", "[unmanaged, managed]", "[managed]");
  EXPECT_THAT(failure(), HasSubstr("'symbol capi_u_release' is published"));
}

TEST_F(Lock, AnEnumValueCannotChange) {
  replace("spec/enums.yaml", "1 int64", "2 int64");
  EXPECT_THAT(failure(),
              HasSubstr("types.lock: 'enum dtype int64 D_INT64 1' is published, but has changed or gone"));
}

TEST_F(Lock, AStructCannotChangeOrGrow) {
  replace("spec/structs.yaml", "}]", "}, {name: c, type: bool, doc: d}]");
  EXPECT_THAT(failure(), HasSubstr("'struct pair 16 (bool a at 0, double b at 8)' is published"));
}

TEST_F(Lock, OneThatIsCutOrMalformedIsAnError) {
  replace("spec/names.lock", "int b", "integer b");
  EXPECT_THAT(failure(), HasSubstr("names.lock: 'f_ll': unknown type 'integer'"));
  replace("spec/names.lock", "# End.", "");
  EXPECT_THAT(failure(), AllOf(HasSubstr("names.lock"), HasSubstr("cut short")));
}

}  // namespace
