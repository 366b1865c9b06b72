// The slices of a THCudaTensor that a vector of indices names, and the elements that a mask does. Each function
// takes its indices or its mask from the device or from the host.
#include "thc/call.h"
#include "thc/indices.h"
#include "thc/results.h"

namespace capi::thc {
namespace {

at::Tensor slices_of(const Operand& tensor, const Int& dim, const Operand& indices) {
  tensor.need_dimension(dim);
  indices.need_dims(1);
  return checked_indices(indices, 1, tensor, dim);
}

// A slice of src needs as many elements as one of the tensor, in any shape.
at::Tensor as_slices_for(const Operand& tensor, const Int& dim, const Operand& indices, const Operand& src) {
  src.need_dimension(dim);
  const int64_t count = indices->numel();
  if (src->size(dim) != count)
    indices.refuse("has ", count, " items, but ", src.name(), " has ", src->size(dim), " slices");
  const int64_t wanted = tensor->numel() / tensor->size(dim);
  if (src->numel() / count != wanted) {
    src.refuse("has slices of ", src->numel() / count, " elements, but those of ", tensor.name(), " have ", wanted);
  }
  at::DimVector sizes(tensor->movedim(dim.value, 0).sizes());
  sizes[0] = count;
  return src->movedim(dim.value, 0).reshape(sizes).movedim(0, dim.value);
}

void index_copy(const Call& /*call*/, const Operand& tensor, const Int& dim, const Operand& indices,
                const Operand& src) {
  const at::Tensor places = slices_of(tensor, dim, indices);
  const at::Tensor slices = as_slices_for(tensor, dim, indices, src);
  update(tensor, {slices}, [&](at::Tensor& out) { out.index_copy_(dim.value, places, slices); });
}

void index_add(const Call& /*call*/, const Operand& tensor, const Int& dim, const Operand& indices,
               const Operand& src) {
  const at::Tensor places = slices_of(tensor, dim, indices);
  const at::Tensor slices = as_slices_for(tensor, dim, indices, src);
  update(tensor, {slices}, [&](at::Tensor& out) { out.index_add_(dim.value, places, slices); });
}

void index_fill(const Call& /*call*/, const Operand& tensor, const Int& dim, const Operand& index,
                const Number& value) {
  const at::Tensor places = slices_of(tensor, dim, index);
  update(tensor, {}, [&](at::Tensor& out) { out.index_fill_(dim.value, places, value.scalar()); });
}

void index_select(const Call& /*call*/, const Operand& tensor, const Operand& src, const Int& dim,
                  const Operand& index) {
  const at::Tensor places = slices_of(src, dim, index);
  assign(tensor, src->index_select(dim.value, places));
}

at::Tensor mask_for(const Operand& tensor, const Operand& mask) {
  return mask.shaped_like(tensor).ne(0).to(tensor->device());
}

void masked_fill(const Call& /*call*/, const Operand& tensor, const Operand& mask, const Number& value) {
  const at::Tensor chosen = mask_for(tensor, mask);
  update(tensor, {}, [&](at::Tensor& out) { out.masked_fill_(chosen, value.scalar()); });
}

void masked_copy(const Call& /*call*/, const Operand& tensor, const Operand& mask, const Operand& src) {
  const at::Tensor chosen = mask_for(tensor, mask);
  const auto count = chosen.sum().item<int64_t>();
  if (src->numel() < count) src.refuse("has ", src->numel(), " elements, but ", mask.name(), " chooses ", count);
  if (count > 0) update(tensor, {*src}, [&](at::Tensor& out) { out.masked_scatter_(chosen, *src); });
}

void masked_select(const Call& /*call*/, const Operand& tensor, const Operand& src, const Operand& mask) {
  assign(tensor, src->masked_select(mask_for(src, mask)));
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

void THCudaTensor_indexCopy(THCState* state, THCudaTensor* res_, int dim, THCudaTensor* indices,
                            THCudaTensor* src) {
  CALL(index_copy, res_, dim, indices, src);
}

void THCudaTensor_indexAdd(THCState* state, THCudaTensor* res_, int dim, THCudaTensor* indices, THCudaTensor* src) {
  CALL(index_add, res_, dim, indices, src);
}

void THCudaTensor_indexFill(THCState* state, THCudaTensor* tensor, int dim, THCudaTensor* index, float val) {
  CALL(index_fill, tensor, dim, index, val);
}

void THCudaTensor_indexSelect(THCState* state, THCudaTensor* tensor, THCudaTensor* src, int dim,
                              THCudaTensor* index) {
  CALL(index_select, tensor, src, dim, index);
}

void THCudaTensor_indexCopy_long(THCState* state, THCudaTensor* res_, int dim, THLongTensor* indices,
                                 THCudaTensor* src) {
  CALL(index_copy, res_, dim, indices, src);
}

void THCudaTensor_indexAdd_long(THCState* state, THCudaTensor* res_, int dim, THLongTensor* indices,
                                THCudaTensor* src) {
  CALL(index_add, res_, dim, indices, src);
}

void THCudaTensor_indexFill_long(THCState* state, THCudaTensor* tensor, int dim, THLongTensor* index, float val) {
  CALL(index_fill, tensor, dim, index, val);
}

void THCudaTensor_indexSelect_long(THCState* state, THCudaTensor* tensor, THCudaTensor* src, int dim,
                                   THLongTensor* index) {
  CALL(index_select, tensor, src, dim, index);
}

void THCudaTensor_maskedFill(THCState* state, THCudaTensor* tensor, THCudaTensor* mask, float value) {
  CALL(masked_fill, tensor, mask, value);
}

void THCudaTensor_maskedCopy(THCState* state, THCudaTensor* tensor, THCudaTensor* mask, THCudaTensor* src) {
  CALL(masked_copy, tensor, mask, src);
}

void THCudaTensor_maskedSelect(THCState* state, THCudaTensor* tensor, THCudaTensor* src, THCudaTensor* mask) {
  CALL(masked_select, tensor, src, mask);
}

void THCudaTensor_maskedFillByte(THCState* state, THCudaTensor* tensor, THByteTensor* mask, float value) {
  CALL(masked_fill, tensor, mask, value);
}

void THCudaTensor_maskedCopyByte(THCState* state, THCudaTensor* tensor, THByteTensor* mask, THCudaTensor* src) {
  CALL(masked_copy, tensor, mask, src);
}

void THCudaTensor_maskedSelectByte(THCState* state, THCudaTensor* tensor, THCudaTensor* src, THByteTensor* mask) {
  CALL(masked_select, tensor, src, mask);
}
