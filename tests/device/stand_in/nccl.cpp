// NCCL, whose calls are only noted: no data moves, and no rank meets another. Arguments that are not needed here
// are left out, and 0 is success.
#include <array>

#include "device/stand_in/machine.h"

using namespace stand_in;

namespace {

struct Communicator {
  int size;
  int rank;
};

using UniqueId = std::array<char, 128>;

int noted(Needs needs, const char* name) {
  return enter(needs, [&] { note(name); });
}

}  // namespace

#define NOTED(needs, name) \
  int name() { return noted(Needs::needs, #name); }

extern "C" {

int ncclGetUniqueId(UniqueId* id) {
  id->fill(1);
  return 0;
}

int ncclCommInitRankConfig(Communicator** communicator, int size, UniqueId /*id*/, int rank) {
  *communicator = new Communicator{size, rank};
  return noted(Needs::NoCapture, "ncclCommInitRank");
}

int ncclCommInitRank(Communicator** communicator, int size, UniqueId id, int rank) {
  return ncclCommInitRankConfig(communicator, size, id, rank);
}

int ncclCommCount(const Communicator* communicator, int* size) {
  *size = communicator->size;
  return 0;
}

int ncclCommUserRank(const Communicator* communicator, int* rank) {
  *rank = communicator->rank;
  return 0;
}

int ncclCommRegister(void* /*communicator*/, void* buffer, size_t /*size*/, void** handle) {
  *handle = buffer;
  return 0;
}

int ncclCommDeregister() { return 0; }

int ncclCommGetAsyncError(void* /*communicator*/, int* error) {
  *error = 0;
  return 0;
}

int ncclCommDestroy(Communicator* communicator) {
  delete communicator;
  return noted(Needs::NoCapture, "ncclCommDestroy");
}

int ncclCommAbort(Communicator* communicator) {
  delete communicator;
  return noted(Needs::NoCapture, "ncclCommAbort");
}

NOTED(Driver, ncclGroupStart)
NOTED(Driver, ncclGroupEnd)
NOTED(Context, ncclAllReduce)
NOTED(Context, ncclBcast)
NOTED(Context, ncclBroadcast)
NOTED(Context, ncclAllGather)
NOTED(Context, ncclReduceScatter)
NOTED(Context, ncclSend)
NOTED(Context, ncclRecv)
NOTED(Driver, ncclCommFinalize)

}  // extern "C"
