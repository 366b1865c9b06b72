// The files of torch::save, beside LibTorch's C++ API.
#include <torch/optim/adagrad.h>
#include <torch/optim/adam.h>
#include <torch/optim/adamw.h>
#include <torch/optim/lbfgs.h>
#include <torch/optim/rmsprop.h>
#include <torch/optim/sgd.h>
#include <torch/serialize.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "support/callbacks.h"

namespace {

namespace optim = torch::optim;

struct ScratchFile {
  std::string path = testing::TempDir() + "capi-archive-" + std::to_string(getpid());
  ~ScratchFile() { std::filesystem::remove(path); }
};

BOTH_LAYERS(Archives);

TYPED_TEST(Archives, ListsOfTensorsCrossInBothDirections) {
  const ScratchFile file;
  Tensors tensors = {at::randn({2, 3}).t().requires_grad_(), at::ones({}, at::kBool), at::empty({0})};
  for (int64_t i = 0; i < 12; ++i) tensors.push_back(at::arange(i));
  torch::save(tensors, file.path);
  TENSORS ours;
  ASSERT_OK(API(archive_load_tensors)(file.path.c_str(), nullptr, &ours.items, &ours.count));
  EXPECT_SAME(*ours, tensors);
  EXPECT_TRUE((*ours)[0].requires_grad());

  std::filesystem::remove(file.path);
  ASSERT_OK(API(archive_save_tensors)(file.path.c_str(), ours.items, ours.count));
  Tensors theirs;
  torch::load(theirs, file.path);
  EXPECT_SAME(theirs, tensors);
  EXPECT_FAILS(API(archive_save_tensors)("/dev/full/file", ours.items, ours.count), IO, "/dev/full/file");
}

TYPED_TEST(Archives, SparseAndConjugateTensorsCrossInBothDirections) {
  const ScratchFile file;
  const at::Tensor matrix = at::arange(6.0).view({2, 3});
  const at::Tensor conjugate = at::complex(matrix, matrix).conj();
  const Tensors tensors = {matrix.to_sparse().requires_grad_(), matrix.to_sparse_csr(), conjugate,
                           at::imag(conjugate.clone().conj())};
  const auto expect_like_those = [&](const Tensors& found) {
    ASSERT_EQ(found.size(), tensors.size());
    for (size_t i = 0; i < found.size(); ++i) {
      EXPECT_EQ(found[i].layout(), tensors[i].layout());
      EXPECT_EQ(found[i].requires_grad(), tensors[i].requires_grad());
      EXPECT_TRUE(found[i].to_dense().equal(tensors[i].to_dense())) << i;
    }
  };
  torch::save(tensors, file.path);
  TENSORS ours;
  ASSERT_OK(API(archive_load_tensors)(file.path.c_str(), nullptr, &ours.items, &ours.count));
  expect_like_those(*ours);

  std::filesystem::remove(file.path);
  ASSERT_OK(API(archive_save_tensors)(file.path.c_str(), ours.items, ours.count));
  Tensors theirs;
  torch::load(theirs, file.path);
  expect_like_those(theirs);
  const HeldList<TypeParam> by_columns(Tensors{matrix.to_sparse_csc()});
  EXPECT_REFUSED(API(archive_save_tensors)(file.path.c_str(), by_columns.data(), 1), "neither COO nor CSR");
  const HeldList<TypeParam> views(Tensors{matrix, matrix.view(at::kInt)});
  EXPECT_REFUSED(API(archive_save_tensors)(file.path.c_str(), views.data(), 2), "as different dtypes");

  const at::Tensor sparse = matrix.to_sparse();
  const Tensors odd = {sparse._values().view(at::kInt), sparse,
                       at::arange(11, at::kByte).slice(0, 0, 8).view(at::kInt)};
  ASSERT_OK(API(archive_save_tensors)(file.path.c_str(), HeldList<TypeParam>(odd).data(), 3));
  TENSORS again;
  ASSERT_OK(API(archive_load_tensors)(file.path.c_str(), nullptr, &again.items, &again.count));
  for (size_t i = 0; i < odd.size(); ++i) EXPECT_TRUE((*again).at(i).to_dense().equal(odd[i].to_dense())) << i;
}

TYPED_TEST(Archives, PickledValuesCrossInBothDirections) {
  const ScratchFile file;
  c10::Dict<std::string, c10::List<int64_t>> dict;
  dict.insert("sizes", c10::List<int64_t>({4, 5}));
  const std::vector<char> bytes = torch::pickle_save(c10::ivalue::Tuple::create(dict, Tensors{at::ones({1})}, 0.5));
  std::ofstream(file.path, std::ios::binary).write(bytes.data(), std::ssize(bytes));
  Held<TypeParam, typename TypeParam::Value> value;
  char* type = nullptr;
  ASSERT_OK(API(value_load)(file.path.c_str(), nullptr, value.out()));
  ASSERT_OK(API(value_type_name)(value, &type));
  EXPECT_EQ(take_string(type), "Tuple[Dict[str, List[int]], List[Tensor], float]");

  ASSERT_OK(API(value_save)(value, file.path.c_str()));
  std::ifstream saved(file.path, std::ios::binary);
  EXPECT_EQ(c10::str(torch::pickle_load({std::istreambuf_iterator<char>(saved), {}})),
            c10::str(torch::pickle_load(bytes)));
}

Tensors leaves_like(const Tensors& tensors) {
  return c10::fmap(tensors, [](const at::Tensor& tensor) { return tensor.detach().clone().requires_grad_(); });
}

at::Tensor evaluate(const Tensors& params) {
  for (const at::Tensor& param : params) param.mutable_grad().reset();
  at::Tensor loss = (params[0].pow(4) - (params[0] * params[1])).sum() + params[1].cosh();
  loss.backward();
  return loss;
}

template <class TypeParam>
capi_error* step(typename TypeParam::Optimizer optimizer, const Tensors& params) {
  using Loss = Closure<capi_error*(typename TypeParam::Tensor*)>;
  return API(optimizer_step_closure)(optimizer, Loss::call,
                                     new Loss{[&](auto* out) { return give<TypeParam>(evaluate(params), out); }},
                                     Loss::destroy, nullptr);
}

// C++ takes two steps, we take over for two, and C++ takes over again. Each starts with other options, so that
// those too must come from the file.
template <class TypeParam, class Theirs, class Options, class Make>
void expect_relay_like_one_run(const Options& options, Make make) {
  SCOPED_TRACE(c10::demangle_type<Theirs>());
  const ScratchFile file;
  const Tensors alone = leaves_like({at::linspace(-1, 2, 5, at::kDouble), at::ones({}, at::kDouble)});
  Theirs reference(alone, options);
  const auto run = [](Theirs& optimizer, const Tensors& params) {
    for (int i = 0; i < 2; ++i) optimizer.step([&] { return evaluate(params); });
  };
  run(reference, alone);
  torch::save(reference, file.path);

  const Tensors relayed = leaves_like(alone);
  OPTIMIZER ours;
  ASSERT_OK(make(HeldList<TypeParam>(relayed).data(), ours.out()));
  ASSERT_OK(API(optimizer_load_archive)(ours, file.path.c_str()));
  for (int i = 0; i < 2; ++i) ASSERT_OK(step<TypeParam>(ours, relayed));
  ASSERT_OK(API(optimizer_save_archive)(ours, file.path.c_str()));
  Theirs last(relayed, Options(1.0));
  torch::load(last, file.path);
  run(last, relayed);

  run(reference, alone);
  run(reference, alone);
  for (size_t i = 0; i < alone.size(); ++i)
    EXPECT_TRUE(at::allclose(relayed[i], alone[i], 1e-6, 1e-9)) << relayed[i] << alone[i];
}

TYPED_TEST(Archives, EachOptimizerTakesOverFromItsCounterpartAndHandsBack) {
  expect_relay_like_one_run<TypeParam, optim::SGD>(
      optim::SGDOptions(0.01).momentum(0.5).nesterov(true),
      [](auto* params, auto* out) { return API(optimizer_new_sgd)(params, 2, 1, 0, 0, 0, false, out); });
  expect_relay_like_one_run<TypeParam, optim::Adam>(
      optim::AdamOptions(0.1).betas({0.5, 0.6}).amsgrad(true),
      [](auto* params, auto* out) { return API(optimizer_new_adam)(params, 2, 1, 0, 0, 1, 0, false, out); });
  expect_relay_like_one_run<TypeParam, optim::AdamW>(
      optim::AdamWOptions(0.1).weight_decay(0.3),
      [](auto* params, auto* out) { return API(optimizer_new_adamw)(params, 2, 1, 0, 0, 1, 0, false, out); });
  expect_relay_like_one_run<TypeParam, optim::RMSprop>(
      optim::RMSpropOptions(0.01).momentum(0.5).centered(true),
      [](auto* params, auto* out) { return API(optimizer_new_rmsprop)(params, 2, 1, 0, 1, 0, 0, false, out); });
  expect_relay_like_one_run<TypeParam, optim::Adagrad>(
      optim::AdagradOptions(0.1).lr_decay(0.1),
      [](auto* params, auto* out) { return API(optimizer_new_adagrad)(params, 2, 1, 0, 0, 0, 1, out); });
  // C++ cannot save this one until its history is full.
  expect_relay_like_one_run<TypeParam, optim::LBFGS>(
      optim::LBFGSOptions(0.1).max_iter(2).max_eval(9).history_size(3), [](auto* params, auto* out) {
        return API(optimizer_new_lbfgs)(params, 2, 1, 9, nullptr, 1, 1, 9, true, out);
      });
}

TYPED_TEST(Archives, TheFileOfAnotherOptimizerIsRefused) {
  const ScratchFile file;
  const Tensors params = leaves_like({at::ones({2}), at::ones({})});
  torch::save(optim::SGD(params, 0.5), file.path);
  OPTIMIZER ours;
  ASSERT_OK(API(optimizer_new_adam)(HeldList<TypeParam>(params).data(), 2, 0.25, 0, 0, 1, 0, false, ours.out()));
  EXPECT_FAILS(API(optimizer_load_archive)(ours, file.path.c_str()), IO, "is not the state of this optimizer");
  double lr = 0;
  ASSERT_OK(API(optimizer_lr)(ours, 0, &lr));
  EXPECT_EQ(lr, 0.25);
  ASSERT_OK(API(optimizer_new_sgd)(HeldList<TypeParam>(params).data(), 1, 1, 0, 0, 0, false, ours.out()));
  EXPECT_FAILS(API(optimizer_load_archive)(ours, file.path.c_str()), IO,
               "has 2 for 'params/size', but this optimizer has 1");
  EXPECT_FAILS(API(archive_load_tensors)(file.path.c_str(), nullptr, nullptr, nullptr), IO,
               "not a list of tensors");
}

}  // namespace
