// Damaged files under the sanitizers, and saving when it fails. tests/parity/python compares whole files with
// PyTorch.
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>

#include "support/layers.h"
#include "support/managed.h"
#include "support/samples.h"

namespace {

namespace fs = std::filesystem;

template <class TypeParam>
class Weights : public NoLeaks {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "torch-capi-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
    path = folder / "模型 1.safetensors";
  }
  void TearDown() override {
    // The wheel's libtorch.so exports a remove_all of its own, which crashes.
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) fs::remove(file);
    fs::remove(folder);
    NoLeaks::TearDown();
  }

  static capi_error* save(const fs::path& where, const at::Tensor& tensor, const char* name = "a") {
    return API(weights_save)(where.c_str(), &name, 1, LIST_OF(tensor), nullptr, 0, nullptr, 0);
  }

  std::vector<at::Tensor> load() const {
    TENSORS tensors;
    EXPECT_OK(API(weights_load)(path.c_str(), nullptr, nullptr, nullptr, &tensors.items, &tensors.count));
    return *tensors;
  }

  int64_t files() const { return std::distance(fs::directory_iterator(folder), {}); }

  fs::path folder;
  fs::path path;
};

TYPED_TEST_SUITE(Weights, Layers, );

// Beyond it a write fails as on a full disk, or kills the process.
void limit_file_size(rlim_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

TYPED_TEST(Weights, WhatIsSavedLoadsAndTakesNoMoreMemoryThanItsSize) {
  const at::Tensor tensor = at::rand({3000, 2000}).t();
  ASSERT_OK(this->save(this->path, tensor));
  const int64_t before = live_bytes();
  int64_t peak = 0;
  ASSERT_OK(capi_memory_reset_peak(nullptr));
  const std::vector<at::Tensor> loaded = this->load();
  ASSERT_OK(capi_memory_peak_bytes(nullptr, &peak));
  EXPECT_EQ(peak - before, tensor.nbytes());
  EXPECT_SAME(loaded, {tensor});
}

TYPED_TEST(Weights, AfterAFullDiskTheOldFileIsWholeAndNothingIsLeft) {
  ASSERT_OK(this->save(this->path, at::ones({3})));
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  limit_file_size(1000);
  capi_error* const error = this->save(this->path, at::zeros({1000}));
  limit_file_size(RLIM_INFINITY);
  std::signal(SIGXFSZ, handler);
  EXPECT_FAILS(error, IO, "1.safetensors' cannot be written: File too large");
  EXPECT_SAME(this->load(), {at::ones({3})});
  EXPECT_EQ(this->files(), 1);
}

TYPED_TEST(Weights, AfterAKillInMidWriteTheOldFileIsWhole) {
  ASSERT_OK(this->save(this->path, at::ones({3})));
  const at::Tensor larger = at::zeros({1000});
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGXFSZ, [](int) { raise(SIGKILL); });
    limit_file_size(1000);
    _exit(capi_error_kind(this->save(this->path, larger)));
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  EXPECT_SAME(this->load(), {at::ones({3})});
}

TYPED_TEST(Weights, SavingAgainKeepsALinkAndThePermissions) {
  const fs::path link = this->folder / "latest";
  const fs::perms shared = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  ASSERT_OK(this->save(this->path, at::ones({1})));
  fs::permissions(this->path, shared);
  fs::create_symlink(this->path.filename(), link);
  ASSERT_OK(this->save(link, at::ones({2})));
  EXPECT_SAME(this->load(), {at::ones({2})});
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(fs::status(this->path).permissions(), shared);
  EXPECT_EQ(this->files(), 2);
}

TYPED_TEST(Weights, SavingThroughLinksToAFileThatIsNotThereYetCreatesIt) {
  const fs::path first = this->folder / "latest";
  const fs::path second = this->folder / "best";
  fs::create_symlink(second, first);
  fs::create_symlink(this->path.filename(), second);
  ASSERT_OK(this->save(first, at::ones({2})));
  EXPECT_SAME(this->load(), {at::ones({2})});
  EXPECT_TRUE(fs::is_symlink(first) && fs::is_symlink(second));
  fs::create_symlink("loop", this->folder / "loop");
  EXPECT_FAILS(this->save(this->folder / "loop", at::ones({2})), IO, "Too many levels of symbolic links");
}

TYPED_TEST(Weights, SavingOverAnotherUsersFileKeepsItsOwnerGroupAndMode) {
  ASSERT_OK(this->save(this->path, at::ones({1})));
  if (chown(this->path.c_str(), 1234, 5678) != 0) GTEST_SKIP() << "this process may not give a file away";
  ASSERT_EQ(chmod(this->path.c_str(), 02750), 0);
  ASSERT_OK(this->save(this->path, at::ones({2})));
  struct stat status{};
  ASSERT_EQ(stat(this->path.c_str(), &status), 0);
  EXPECT_EQ(std::tuple(status.st_uid, status.st_gid, status.st_mode & ALLPERMS), std::tuple(1234U, 5678U, 02750U));
  EXPECT_SAME(this->load(), {at::ones({2})});
}

TYPED_TEST(Weights, WhatCannotBeSavedIsRefusedAndWritesNothing) {
  const at::Tensor one = at::ones({1});
  const char* const twice[] = {"a", "a"};
  EXPECT_REFUSED(this->save(this->path, one.to_sparse()), "for 'a' a tensor that is not strided");
  EXPECT_REFUSED(this->save(this->path, one.to(at::kMeta)), "meta device");
  EXPECT_REFUSED(this->save(this->path, one.to(at::kComplexDouble)), "complex128, which safetensors lacks");
  EXPECT_REFUSED(this->save(this->path, one, "__metadata__"), "keeps for itself");
  EXPECT_REFUSED(this->save(this->path, one, "\xC0\x80"), "not UTF-8");
  EXPECT_REFUSED(API(weights_save)(this->path.c_str(), LIST(twice), LIST_OF(one, one), nullptr, 0, nullptr, 0),
                 "'a' twice");
  EXPECT_REFUSED(API(weights_save)(this->path.c_str(), LIST(twice), LIST_OF(one), nullptr, 0, nullptr, 0),
                 "names has 2");
  EXPECT_REFUSED(API(weights_save)(this->path.c_str(), nullptr, 0, nullptr, 0, twice, 1, nullptr, 0),
                 "metadata_keys has 1");
  EXPECT_FAILS(this->save(this->folder / "absent/a", one), IO, "absent/a' cannot be written: No such file");
  EXPECT_FAILS(this->save(this->folder, one), IO, "not a regular file");
  EXPECT_EQ(this->files(), 0);
}

TYPED_TEST(Weights, AnOptimizerResumesFromItsFile) {
  const auto make = [](const at::Tensor& param, OPTIMIZER& out) {
    param.mutable_grad() = at::arange(param.numel(), at::kFloat);
    return API(optimizer_new_sgd)(LIST_OF(param), 1, 0.5, 0, 0, false, out.out());
  };
  const at::Tensor resumed = at::zeros({3});
  OPTIMIZER optimizer;
  ASSERT_OK(make(at::zeros({3}), optimizer));
  ASSERT_OK(API(optimizer_step)(optimizer));
  ASSERT_OK(API(optimizer_save)(optimizer, this->path.c_str()));
  ASSERT_OK(make(resumed, optimizer));
  ASSERT_OK(API(optimizer_load)(optimizer, this->path.c_str()));
  ASSERT_OK(API(optimizer_step)(optimizer));
  EXPECT_SAME(resumed, at::tensor({-0.F, -1.5F, -3.F}) + 0);
  ASSERT_OK(make(at::zeros({4}), optimizer));
  EXPECT_FAILS(API(optimizer_load)(optimizer, this->path.c_str()), IO,
               "safetensors' is not the state of this optimizer: it has for");
}

using DamagedWeights = Weights<Managed>;

TEST_F(DamagedWeights, ACutFileIsAnErrorThatNamesItAndAChangedOneNoWorse) {
  NEEDS_SAMPLES();
  std::mt19937 random(6);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (const char* name :
       {"safetensors/file", "zip/unusual2", "zip/deflated", "pickle/unusual2", "pickle/checkpoint5",
        "pickle/arrays1", "pickle/arrays5", "numpy/array", "numpy/stored", "numpy/deflated"}) {
    const std::string whole = sample(std::string("seeds/") + name);
    const auto try_loading = [&](const std::string& bytes) {
      fs::remove(path);  // some file systems would flush a file that is truncated
      std::ofstream(path, std::ios::binary) << bytes;
      return outcome_of(capi_m_weights_load(path.c_str(), nullptr, nullptr, nullptr, nullptr, nullptr));
    };
    ASSERT_EQ(try_loading(whole).message, "") << name;
    for (int round = 0; round < 300; ++round) {
      const size_t place = round < 40 ? round : round < 80 ? whole.size() - (round - 39) : random() % whole.size();
      const Outcome cut = try_loading(whole.substr(0, place));
      ASSERT_TRUE(cut.kind == CAPI_ERROR_IO && cut.message.find(path) != std::string::npos)
          << name << " " << cut.message;
      std::string changed = whole;
      changed[place] = static_cast<char>(random());
      const Outcome outcome = try_loading(changed);
      ASSERT_THAT(outcome.kind, testing::AnyOf(0, CAPI_ERROR_IO, CAPI_ERROR_UNSUPPORTED))
          << name << " " << outcome.message;
    }
  }
}

}  // namespace
