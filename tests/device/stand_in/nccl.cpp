// NCCL, whose calls are only noted: no data moves, and no rank meets another. Arguments that are not needed here
// are left out, and 0 is success.
#include <cstring>

#include "device/stand_in/machine.h"

using namespace stand_in;

namespace {

int noted(Needs needs, const char* name) {
  return enter(needs, [&] { note(name); });
}

}  // namespace

#define NOTED(needs, name) \
  int name() { return noted(Needs::needs, #name); }

extern "C" {

int ncclGetUniqueId(void* id) {
  std::memset(id, 1, 128);
  return 0;
}

int ncclCommInitRankConfig(void** communicator) {
  *communicator = new char;
  return noted(Needs::NoCapture, "ncclCommInitRank");
}

int ncclCommInitRank(void** communicator) { return ncclCommInitRankConfig(communicator); }

int ncclCommGetAsyncError(void* /*communicator*/, int* error) {
  *error = 0;
  return 0;
}

int ncclCommDestroy(char* communicator) {
  delete communicator;
  return noted(Needs::NoCapture, "ncclCommDestroy");
}

int ncclCommAbort(char* communicator) {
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
