// With producers and consumers of our own, under the sanitizers. tests/parity/python has NumPy and PyTorch.
#include <ATen/dlpack.h>

#include "support/layers.h"

namespace {

BOTH_LAYERS(DlPack);

// The columns 1 and 2 of a 2 by 3 matrix.
struct Producer {
  float data[6] = {0, 1, 2, 3, 4, 5};
  int64_t shape[2] = {2, 2};
  int64_t strides[2] = {3, 1};
  int deleted = 0;
  DLManagedTensorVersioned managed{{1, 0},
                                   &deleted,
                                   [](DLManagedTensorVersioned* self) { ++*static_cast<int*>(self->manager_ctx); },
                                   0,
                                   {data, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, strides, sizeof(float)}};
};

TYPED_TEST(DlPack, AnImportSharesTheMemoryUntilItsLastViewGoes) {
  Producer producer;
  TENSOR tensor;
  ASSERT_OK(API(tensor_from_dlpack)(&producer.managed, tensor.out()));
  EXPECT_SAME(*tensor, at::tensor({1.F, 2.F, 4.F, 5.F}).reshape({2, 2}));
  at::Tensor row = (*tensor)[1];
  tensor.reset();
  row.neg_();
  EXPECT_THAT(producer.data, testing::ElementsAre(0, 1, 2, 3, -4, -5));
  EXPECT_EQ(producer.deleted, 0);
  row.reset();
  EXPECT_EQ(producer.deleted, 1);
}

TYPED_TEST(DlPack, StridesAndTheDeleterMayBeNull) {
  Producer producer;
  producer.managed.dl_tensor.strides = nullptr;
  producer.managed.deleter = nullptr;
  TENSOR tensor;
  ASSERT_OK(API(tensor_from_dlpack)(&producer.managed, tensor.out()));
  EXPECT_SAME(*tensor, at::tensor({1.F, 2.F, 3.F, 4.F}).reshape({2, 2}));
}

TYPED_TEST(DlPack, ARefusedImportNamesTheCauseAndIsDeletedOnce) {
  using Spoil = void (*)(Producer&, DLTensor&);
  const std::pair<Spoil, const char*> faults[] = {
      {[](Producer& p, DLTensor&) { p.managed.version.major = 2; }, "DLPack version 2.0"},
      {[](Producer& p, DLTensor&) { p.strides[0] = -3; }, "a stride cannot be negative"},
      {[](Producer& p, DLTensor&) { p.shape[1] = -1; }, "negative size"},
      {[](Producer& p, DLTensor&) { p.shape[0] = INT64_MAX; }, "overflows"},
      {[](Producer&, DLTensor& t) { t.ndim = -1; }, "negative number of dimensions"},
      {[](Producer&, DLTensor& t) { t.shape = nullptr; }, "no shape"},
      {[](Producer&, DLTensor& t) { t.data = nullptr; }, "its data is NULL"},
      {[](Producer&, DLTensor& t) { t.byte_offset = 1; }, "not aligned"},
      {[](Producer&, DLTensor& t) { t.dtype.lanes = 2; }, "lanes"},
      {[](Producer&, DLTensor& t) { t.dtype.bits = 24; }, "bits 24"},
      {[](Producer&, DLTensor& t) { t.device = {kDLCUDA, 1000}; }, "device index 1000"},
      {[](Producer&, DLTensor& t) { t.device.device_type = kDLWebGPU; }, "device_type"}};
  for (const auto& [spoil, cause] : faults) {
    Producer producer;
    spoil(producer, producer.managed.dl_tensor);
    EXPECT_THAT(outcome_of(API(tensor_from_dlpack)(&producer.managed, nullptr)).message, testing::HasSubstr(cause));
    EXPECT_EQ(producer.deleted, 1) << cause;
  }
}

TYPED_TEST(DlPack, AnExportKeepsItsMemoryAndItsShapeWhateverBecomesOfTheTensor) {
  at::Tensor tensor = at::arange(6, at::kShort).reshape({2, 3});
  const c10::weak_intrusive_ptr<c10::StorageImpl> storage = tensor.storage().getWeakStorageImpl();
  DLManagedTensorVersioned* managed = nullptr;
  ASSERT_OK(API(tensor_to_dlpack)(TENSOR(tensor), nullptr));
  ASSERT_OK(API(tensor_to_dlpack)(TENSOR(tensor), &managed));
  const DLTensor& seen = managed->dl_tensor;
  EXPECT_EQ(static_cast<char*>(seen.data) + seen.byte_offset, tensor.data_ptr());
  const int64_t larger = 1000;
  tensor.t_();
  EXPECT_FAILS(API(tensor_resize__l)(TENSOR(tensor), &larger, 1, nullptr), RUNTIME, "not resizable");
  tensor.reset();

  EXPECT_EQ(managed->version.major, 1);
  EXPECT_THAT(seen.dtype, testing::FieldsAre(kDLInt, 16, 1));
  EXPECT_EQ(at::IntArrayRef(seen.shape, seen.ndim), at::IntArrayRef({2, 3}));
  EXPECT_EQ(at::IntArrayRef(seen.strides, seen.ndim), at::IntArrayRef({3, 1}));
  EXPECT_FALSE(storage.expired());
  capi_dlpack_release(managed);
  EXPECT_TRUE(storage.expired());
  capi_dlpack_release(nullptr);
}

TYPED_TEST(DlPack, WhatItCannotDescribeIsRefused) {
  const auto out = [](const at::Tensor& tensor) { return API(tensor_to_dlpack)(TENSOR(tensor), nullptr); };
  EXPECT_REFUSED(out(at::ones({1}).requires_grad_()), "call detach first");
  EXPECT_REFUSED(out(at::ones({1}, at::kComplexFloat).conj()), "resolve_conj");
  EXPECT_REFUSED(out(at::ones({1})._neg_view()), "resolve_neg");
  EXPECT_REFUSED(out(at::ones({1}).to_sparse()), "sparse");
  EXPECT_REFUSED(out(at::ones({1}, at::kMeta)), "meta");
  EXPECT_REFUSED(out(at::quantize_per_tensor(at::ones({1}), 1, 0, at::kQInt8)), "quantized");
}

}  // namespace
