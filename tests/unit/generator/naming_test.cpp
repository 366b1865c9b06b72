#include <gmock/gmock.h>

#include "unit/generator/workspace.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;

class Naming : public Workspace {
 protected:
  Names names_of(const std::vector<Op>& ops) {
    declare(ops);
    run();
    return names();
  }
};

TEST_F(Naming, EachTypeHasItsLetterOptionalOrNot) {
  const std::pair<const char*, char> letters[] = {
      {"Tensor", 't'},      {"Tensor?", 't'},   {"int", 'l'},          {"int?", 'l'},       {"SymInt", 'l'},
      {"DeviceIndex", 'l'}, {"int[]", 'l'},     {"int[]?", 'l'},       {"Tensor[]", 'l'},   {"Tensor?[]", 'l'},
      {"bool", 'b'},        {"float", 'd'},     {"Scalar", 's'},       {"ScalarType", 's'}, {"str", 's'},
      {"Stream", 's'},      {"Scalar[]", 'A'},  {"Options", 'o'},      {"Generator?", 'G'}, {"Storage", 'S'},
      {"Dimname", 'n'},     {"Dimname[]", 'N'}, {"MemoryFormat", 'M'}, {"Layout", 'L'},     {"Device", 'D'},
      {"bool[2]", 'a'},     {"float[]?", 'a'}};
  for (const auto& [type, letter] : letters) {
    EXPECT_EQ(names_of({{"f", {{"options", type}}}}), (Names{{std::string("f_") + letter, "f"}})) << type;
  }
}

TEST_F(Naming, EachArityThatTrailingDefaultsAllowHasAName) {
  EXPECT_EQ(names_of({{"f", {{"a", "int", "1"}, {"b"}, {"c", "int", "-1"}, {"d", "bool", "false"}}}}),
            (Names{{"f_lt", "f"}, {"f_ltl", "f"}, {"f_ltlb", "f"}}));
}

TEST_F(Naming, WithNoArgumentsThereIsNoSuffix) {
  EXPECT_EQ(names_of({{"f", {}}, {"t", {{"self"}}, "Tensor"}}), (Names{{"f", "f"}, {"tensor_t", "t"}}));
}

TEST_F(Naming, OutputsComeFirst) {
  EXPECT_EQ(names_of({{"f.out", {{"n", "int"}, {"out", "Tensor(a!)"}}}}), (Names{{"f_out_tl", "f.out"}}));
}

TEST_F(Naming, AMethodTakesSelfFirstAndHasNoLetterForItAndNoBareAlias) {
  EXPECT_EQ(names_of({{"f_", {{"n", "int"}, {"self"}, {"y", "bool"}}, "Tensor, namespace"}}),
            (Names{{"f__ltb", "f_"}, {"tensor_f__lb", "f_"}}));
  EXPECT_EQ(function("tensor_f__lb")["prototypes"]["managed"],
            "capi_error *capi_m_tensor_f__lb(capi_m_tensor self, int64_t n, bool y, capi_m_tensor *result);");
  EXPECT_FALSE(function("tensor_f__lb").contains("bare_symbol"));
  EXPECT_EQ(function("f__ltb")["bare_symbol"], "f__ltb");
}

TEST_F(Naming, AmongEqualsTheEarlierKeepsTheName) {
  EXPECT_EQ(names_of({{"f.z", {{"a", "int"}}}, {"f.dims", {{"a", "int[]"}}}, {"f", {{"a", "Tensor[]"}}}}),
            (Names{{"f_l", "f.z"}, {"f_l_dims", "f.dims"}, {"f_l_default", "f"}}));
}

TEST_F(Naming, TheOneAtItsFullArityKeepsTheNameThoughItComesLater) {
  EXPECT_EQ(names_of({{"all.dims", {{"self"}, {"dim", "int[]?", "::std::nullopt"}}}, {"all", {{"self"}}}}),
            (Names{{"all_t", "all"}, {"all_t_dims", "all.dims"}, {"all_tl", "all.dims"}}));
}

TEST_F(Naming, AHandWrittenNameOutranksAnOperator) {
  EXPECT_EQ(names_of({{"dim", {{"self"}}, "Tensor", "int"}}), (Names{{"tensor_dim_default", "dim"}}));
  EXPECT_EQ(function("tensor_dim")["doc"], "How many.");
}

TEST_F(Naming, ADuplicateThatTheRulesDoNotSettleIsAnError) {
  declare({{"f.a", {{"x", "int"}}}, {"f.b", {{"x", "int[]"}}}, {"f_l", {{"x", "bool"}}}});
  EXPECT_THAT(failure(), AllOf(HasSubstr("Declarations.yaml"), HasSubstr("both aten::f_l and aten::f.b"),
                               HasSubstr("'f_l_b'")));
}

TEST_F(Naming, ASymbolThatIsAlreadyATypeIsAnError) {
  declare({{"tensor", {}}});
  EXPECT_THAT(failure(),
              HasSubstr("duplicate symbol: both the type tensor and aten::tensor come to capi_u_tensor"));
}

}  // namespace
