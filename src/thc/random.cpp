// Seeding a state's generators, and drawing from them.
#include <mutex>

#include "thc/call.h"
#include "thc/results.h"
#include "thc/state.h"

namespace capi::thc {
namespace {

struct Seed : Argument {
  Seed(uint64_t given) : value(given) {}

  uint64_t value;
};

// The generator of the state's device, for this thread alone.
struct Locked {
  explicit Locked(const Call& call) : generator(call.state->generator(call.device())), lock(generator.mutex()) {}

  at::Generator generator;
  std::scoped_lock<std::mutex> lock;
};

uint64_t seed_one(const Call& call, const Seed& seed) {
  Locked(call).generator.set_current_seed(seed.value);
  return seed.value;
}

uint64_t seed_all(const Call& call, const Seed& seed) {
  call.state->seed_all(seed.value);
  return seed.value;
}

template <auto seed_with>
uint64_t unpredictably(const Call& call) {
  return seed_with(call, c10::detail::getNonDeterministicRandom());
}

uint64_t initial_seed(const Call& call) { return Locked(call).generator.current_seed(); }

void get_state(const Call& call, const Operand& rng_state) {
  assign(rng_state, Locked(call).generator.get_state());
}

// LibTorch reads the state as a struct, straight from the tensor's memory, which a view may not align.
void set_state(const Call& call, const Operand& rng_state) {
  Locked(call).generator.set_state(rng_state->clone(at::MemoryFormat::Contiguous));
}

using Draw = void(at::Tensor& out, const at::Generator& from);

// As cuRAND's, it may be 1 and is never 0, so that its logarithm is finite.
void standard_uniform(at::Tensor& out, const at::Generator& from) { out.uniform_(0, 1, from).neg_().add_(1); }

void standard_normal(at::Tensor& out, const at::Generator& from) { out.normal_(0, 1, from); }

void draw(const Call& call, const Operand& self, at::IntArrayRef sizes, Draw standard, Kernel transform) {
  const at::Device device = self->storage().nbytes() == 0 ? call.device() : self->device();
  compute(self, device, sizes, {}, [&](at::Tensor& out) {
    standard(out, call.state->generator(device));
    transform(out);
  });
}

template <Draw standard>
void resize_and_draw(const Call& call, const Operand& result, const Sizes& size) {
  draw(call, result, size.list(), standard, [](at::Tensor& /*out*/) {});
}

void uniform(const Call& call, const Operand& self, const Number& a, const Number& b) {
  draw(call, self, self.sizes(), standard_uniform,
       [&](at::Tensor& out) { out.mul_(b.as<double>() - a.as<double>()).add_(a.scalar()); });
}

void normal(const Call& call, const Operand& self, const Number& mean, const Number& stdv) {
  draw(call, self, self.sizes(), standard_normal,
       [&](at::Tensor& out) { out.mul_(stdv.scalar()).add_(mean.scalar()); });
}

void bernoulli(const Call& call, const Operand& self, const Number& p) {
  draw(call, self, self.sizes(), standard_uniform, [&](at::Tensor& out) { out.le_(p.scalar()); });
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

void THCRandom_manualSeed(THCState* state, unsigned long seed) { CALL(seed_one, seed); }

void THCRandom_manualSeedAll(THCState* state, unsigned long seed) { CALL(seed_all, seed); }

unsigned long THCRandom_seed(THCState* state) { return CALL(unpredictably<seed_one>); }

unsigned long THCRandom_seedAll(THCState* state) { return CALL(unpredictably<seed_all>); }

unsigned long THCRandom_initialSeed(THCState* state) { return CALL(initial_seed); }

void THCRandom_getRNGState(THCState* state, THByteTensor* rng_state) { CALL(get_state, rng_state); }

void THCRandom_setRNGState(THCState* state, THByteTensor* rng_state) { CALL(set_state, rng_state); }

void THCudaTensor_uniform(THCState* state, THCudaTensor* self, double a, double b) { CALL(uniform, self, a, b); }

void THCudaTensor_normal(THCState* state, THCudaTensor* self, double mean, double stdv) {
  CALL(normal, self, mean, stdv);
}

void THCudaTensor_bernoulli(THCState* state, THCudaTensor* self, double p) { CALL(bernoulli, self, p); }

void THCudaTensor_rand(THCState* state, THCudaTensor* r_, THLongStorage* size) {
  CALL(resize_and_draw<standard_uniform>, r_, size);
}

void THCudaTensor_randn(THCState* state, THCudaTensor* r_, THLongStorage* size) {
  CALL(resize_and_draw<standard_normal>, r_, size);
}
