# The functions that make up the layers, which are extern "C" by hand. With no layer listed, one symbol,
# capi_<name>, serves both. generator/signature.h gives the syntax of a declaration.

- declare: error_new(error_kind kind, string? message) -> ()
  doc: >-
    Makes an error, with a copy of the message, for a callback to fail with. It never returns NULL. A kind that
    is unknown becomes callback.
  layers: []

- declare: error_kind(error? error) -> () returns error_kind
  doc: The error's kind, a CAPI_ERROR_ value; 0 for NULL.
  layers: []
  constant_time: true

- declare: error_message(error? error) -> () returns string
  doc: The error's message, with no stack trace in it; "" for NULL. The text lives as long as the error.
  layers: []
  constant_time: true

- declare: error_backtrace(error? error) -> () returns string
  doc: >-
    The C++ stack at which LibTorch raised the error, or "" where it kept none. The text is made on request, and
    lives as long as the error.
  layers: []

- declare: error_release(error? error) -> () returns void
  doc: Frees an error.
  layers: []
  constant_time: true

- declare: free(pointer? memory) -> () returns void
  doc: Frees a result's array or string, a list's strings included. It releases no handle.
  layers: []
  constant_time: true

- declare: release(handle? handle) -> () returns void
  doc: >-
    Gives up one handle of any kind. The managed one is fit to be a finalizer: it may be called on any thread at
    any time, and does nothing with a handle that is already released.
  layers: [unmanaged, managed]

- declare: release_array(handle_array? handles, int count) -> () returns void
  doc: Releases each of count handles, passing over NULLs. It does not free the array.
  layers: [unmanaged, managed]

- declare: retain(handle? handle) -> () returns handle
  doc: Takes one more reference to an object of any kind, which needs a release of its own. Returns the handle.
  layers: [unmanaged]
  constant_time: true

- declare: duplicate(handle handle) -> (handle copy)
  doc: Makes a second handle to the same object, of any kind, which needs a release of its own.
  layers: [managed]
  constant_time: true

- declare: live_handles() -> () returns int
  doc: How many managed handles are held. The figure is exact while no other thread makes or releases one.
  layers: [managed]
  constant_time: true
