#include <gmock/gmock.h>

#include "unit/generator/workspace.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;

class Objects : public Workspace {
 protected:
  void SetUp() override {
    declare({{"f", {}}});
    usual_ = read("spec/objects.yaml");
  }

  void add(const std::string& entries) const { write("spec/objects.yaml", usual_ + entries); }

 private:
  std::string usual_;
};

TEST_F(Objects, OneEntryGivesAKindItsTypesAndItsTransferFunctions) {
  add("- {name: tin_can, doc: Holds soup., header: runtime/food/can.h}\n");
  write("spec/runtime/food/can.yaml", "- {declare: 'tin_can_copy(tin_can self) -> (tin_can copy)', doc: d}");
  run();
  EXPECT_THAT(read("out/include/capi/types.h"),
              HasSubstr("/* Holds soup. */\ntypedef struct capi_u_tin_can_object *capi_u_tin_can;\n"
                        "typedef struct capi_m_tin_can_object *capi_m_tin_can;"));
  EXPECT_EQ(function("tin_can_from_unmanaged")["prototypes"]["managed"],
            "capi_error *capi_m_tin_can_from_unmanaged(capi_u_tin_can source, capi_m_tin_can *result);");
  EXPECT_EQ(function("tin_can_to_unmanaged")["haskell"]["managed"],
            "tin_can_to_unmanaged :: ForeignPtr TinCan -> IO (Ptr UnmanagedTinCan)");
  EXPECT_THAT(read("out/share/torch_capi/haskell/generated/Torch/CAPI/Managed.hs"),
              HasSubstr("type TinCan = AnyObject \"tin_can\""));
  EXPECT_THAT(read("out/generated/declared/food/can.h"), HasSubstr("Ref<TinCan> tin_can_copy(TinCan& self);"));
  EXPECT_THAT(read("out/generated/declared/objects.h"), HasSubstr("class TinCan;"));
  EXPECT_THAT(
      read("out/generated/object_arguments.h"),
      AllOf(HasSubstr("#include \"runtime/food/can.h\""), HasSubstr("to_tin_can = to_object<runtime::TinCan>")));
}

TEST_F(Objects, ThereIsRoomFor256) {
  std::string entries;
  for (int i = 6; i < 256; ++i) entries += "- {name: kind" + std::to_string(i) + ", doc: d, header: h}\n";
  add(entries);
  run();
  EXPECT_THAT(read("out/generated/handle_kinds.h"),
              HasSubstr("capi_u_kind255;\n  static constexpr uint8_t kind = 255;"));
  add(entries + "- {name: more, doc: d, header: h}\n");
  EXPECT_THAT(failure(), HasSubstr("'more' at line 257: the handle table has room for 256 kinds"));
}

TEST_F(Objects, AFaultyEntryIsAnError) {
  const std::pair<const char*, const char*> cases[] = {
      {"- {name: value, doc: d, header: h}", "two types called 'value'"},
      {"- {name: device, doc: d, header: h}", "two types called 'device'"},
      {"- {name: can, doc: d}", "'header' is missing"},
      {"- {name: can, doc: d, header: h, letter: c}", "unknown key 'letter'"},
      {"- {name: can, doc: d, libtorch: Can, letter: cc}", "not one letter"}};
  for (const auto& [entry, cause] : cases) {
    add(entry);
    EXPECT_THAT(failure(), AllOf(HasSubstr("objects.yaml: "), HasSubstr(cause)));
  }
}

TEST_F(Objects, ATransferFunctionCannotBeDeclaredByHand) {
  write("spec/runtime/base/more.yaml", "- {declare: 'value_to_unmanaged() -> ()', doc: d}");
  EXPECT_THAT(failure(), HasSubstr("'value_to_unmanaged' at line 1: the name is declared twice"));
}

}  // namespace
