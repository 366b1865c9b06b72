# The functions that make up the layers, which are extern "C" by hand. With no layer listed, one symbol,
# capi_<name>, serves both. generator/model/signature.h gives the syntax of a declaration.

- declare: error_new(error_kind kind, string? message) -> () returns new_error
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

- declare: alloc(int bytes) -> () returns pointer
  doc: >-
    Memory for the array that a callback returns, which the library then frees. It is NULL if there is none, or if
    bytes is not positive.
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

- declare: retain(unmanaged_handle? handle) -> () returns unmanaged_handle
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

- declare: live_handles_of_kind(string kind) -> (int count)
  doc: How many managed handles of one kind are held. The kind is a handle type's name in the manifest, such as "tensor".
  layers: [managed]
  constant_time: true

- declare: leak_report() -> (string report)
  doc: >-
    A line for each live managed handle, with the function that made it and, for a tensor, its shape, dtype,
    device and bytes. With CAPI_LEAK_REPORT=1 in the environment it is also printed at exit.
  layers: [managed]

- declare: scope_enter() -> (int scope)
  doc: >-
    Opens a scope within the one that is open on this thread, and gives its number. It owns each managed handle
    that this thread makes while it is the innermost.
  layers: [managed]
  constant_time: true

- declare: scope_leave(int scope) -> ()
  doc: >-
    Closes this thread's innermost scope, which must be the one named, and releases each handle that it owns. A
    later release of such a handle does nothing.
  layers: [managed]

- declare: scope_escape(handle? handle) -> ()
  doc: >-
    Moves a handle from this thread's innermost scope to the one around it, or detaches it if there is none. A
    handle that the innermost scope does not own stays where it is.
  layers: [managed]
  constant_time: true

- declare: scope_detach(handle? handle) -> ()
  doc: Takes a handle from whichever scope owns it, so that it lives until it is released.
  layers: [managed]
  constant_time: true

- declare: context_new() -> (context context)
  doc: >-
    Makes a context, for one coroutine or task to keep its open scopes and LibTorch's modes in. It starts as a new
    thread does.
  layers: []
  constant_time: true

- declare: context_switch(context? next) -> (context previous)
  doc: >-
    Makes this thread use a context's scopes and modes; with NULL, its own again. Gives the context that it used
    before, borrowed, or NULL for its own. A context can be in use on one thread at a time.
  layers: []

- declare: context_release(context? context) -> () returns void
  doc: >-
    Frees a context, and leaves the scopes that are open in it. If a thread is using it, that happens when the
    thread switches away or ends.
  layers: []

- declare: deleter_enqueue(pointer? context) -> () returns void
  doc: >-
    A deleter for hosts that cannot be called from a release. Pass its address; it only queues the context for
    capi_deleter_poll.
  layers: []
  constant_time: true

- declare: dlpack_release(dlpack? source) -> () returns void
  doc: Calls the deleter of a DLPack tensor that nobody took.
  layers: []
