#include <gmock/gmock.h>

#include "unit/generator/workspace.h"

namespace {

using testing::HasSubstr;

class LibtorchFfi : public Workspace {
 protected:
  void SetUp() override {
    declare({{"f", {{"self"}, {"count", "int"}}}});
    write("spec/libtorch-ffi/modules.yaml", "- {module: A.B, generated: [f_tl, old_tl]}");
  }
};

TEST_F(LibtorchFfi, ADifferenceRenamesAFunctionAndChangesItsTypesInBothModules) {
  write("spec/libtorch-ffi/differences.yaml",
        "- {names: [old_tl = f_tl], types: {count: ForeignPtr X}, reason: r}");
  run();
  const std::string folder = "out/share/torch_capi/libtorch-ffi/generated/Torch/Internal/";
  EXPECT_THAT(read(folder + "Managed/A/B.hs"),
              HasSubstr("f_tl :: ForeignPtr Tensor -> Int64 -> IO (ForeignPtr Tensor)\n"));
  EXPECT_THAT(read(folder + "Managed/A/B.hs"), HasSubstr("old_tl = adapt Callee.f_tl\n"));
  EXPECT_THAT(read(folder + "Unmanaged/A/B.hs"), HasSubstr("old_tl :: Ptr Tensor -> Ptr X -> IO (Ptr Tensor)\n"));
}

TEST_F(LibtorchFfi, AnEntryThatFitsNothingIsAnError) {
  const std::pair<const char*, const char*> cases[] = {
      {"[]", "we have no function 'old_tl'"},
      {"- {names: [old_tl = f_tl, lost], reason: r}", "no module generates 'lost'"},
      {"- {names: [old_tl = f_tl], types: {size: Int}, reason: r}", "no parameter 'size'"}};
  for (const auto& [entry, cause] : cases) {
    write("spec/libtorch-ffi/differences.yaml", entry);
    EXPECT_THAT(failure(), HasSubstr(cause));
  }
}

}  // namespace
