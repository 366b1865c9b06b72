# The functions that implement the two layers themselves. Unlike all others, they are written by hand as extern "C". A
# function with an empty `layers` list has a single symbol, capi_<name>, which both layers share. The syntax of a
# declaration is described in generator/model/signature.h.

- declare: error_new(error_kind kind, string? message) -> () returns new_error
  doc: >-
    Creates an error for a callback to return, with a copy of the message. Never returns NULL. An unknown kind is
    replaced by CAPI_ERROR_CALLBACK.
  layers: []

- declare: error_kind(error? error) -> () returns error_kind
  doc: Returns the kind of the error as a CAPI_ERROR_ constant, or 0 if the error is NULL.
  layers: []
  constant_time: true

- declare: error_message(error? error) -> () returns string
  doc: >-
    Returns the error's message, without a stack trace, or "" if the error is NULL. The string belongs to the error and
    is valid until the error is released.
  layers: []
  constant_time: true

- declare: error_backtrace(error? error) -> () returns string
  doc: >-
    Returns the C++ stack trace from where LibTorch raised the error, or "" if LibTorch recorded none. The trace is
    formatted on demand. The string belongs to the error and is valid until the error is released.
  layers: []

- declare: error_release(error? error) -> () returns void
  doc: Frees an error, together with its message and its stack trace.
  layers: []
  constant_time: true

- declare: alloc(int bytes) -> () returns pointer
  doc: >-
    Allocates memory for an array that a callback returns. The library frees that array after the callback returns.
    Returns NULL if memory has run out, or if bytes is not positive.
  layers: []
  constant_time: true

- declare: free(pointer? memory) -> () returns void
  doc: >-
    Frees an array or a string that a function returned. One call frees a list of strings together with its strings.
    Handles in an array are not released, so release those separately.
  layers: []
  constant_time: true

- declare: release(handle? handle) -> () returns void
  doc: >-
    Releases one handle of any kind. The managed version, capi_m_release, is safe to use as a finalizer: it may be
    called on any thread at any time, and it ignores a handle that has already been released.
  layers: [unmanaged, managed]

- declare: release_array(handle_array? handles, int count) -> () returns void
  doc: Releases the first count handles of an array, skipping those that are NULL. The array itself is not freed.
  layers: [unmanaged, managed]

- declare: retain(unmanaged_handle? handle) -> () returns unmanaged_handle
  doc: >-
    Increments the reference count of an object of any kind, and returns the same handle. Each call must be balanced by
    one more call of capi_u_release.
  layers: [unmanaged]
  constant_time: true

- declare: duplicate(handle handle) -> (handle copy)
  doc: Creates a second handle to the same object, which may be of any kind. The two handles are released separately.
  layers: [managed]
  constant_time: true

- declare: live_handles() -> () returns int
  doc: >-
    Returns the number of managed handles that have not been released. The count is exact as long as no other thread is
    creating or releasing handles.
  layers: [managed]
  constant_time: true

- declare: live_handles_of_kind(string kind) -> (int count)
  doc: >-
    Returns the number of managed handles of one kind that have not been released. The kind is the name of a handle type
    in the manifest, such as "tensor".
  layers: [managed]
  constant_time: true

- declare: leak_report() -> (string report)
  doc: >-
    Returns a report with one line for each managed handle that has not been released. The line names the function that
    created the handle and, for a tensor, its shape, dtype, device and size in bytes. Set CAPI_LEAK_REPORT=1 in the
    environment to have the report printed at exit as well.
  layers: [managed]

- declare: scope_enter() -> (int scope)
  doc: >-
    Opens a scope, which releases temporary handles together, and returns the number to pass to scope_leave. Scopes nest
    and are thread-local. The innermost open scope owns every managed handle that its thread creates.
  layers: [managed]
  constant_time: true

- declare: scope_leave(int scope) -> ()
  doc: >-
    Closes a scope and releases every handle that it owns. The scope must be the innermost one open on this thread.
    Releasing one of those handles again later does nothing.
  layers: [managed]

- declare: scope_escape(handle? handle) -> ()
  doc: >-
    Moves a handle from this thread's innermost scope to the enclosing scope, so that it survives scope_leave. If there
    is no enclosing scope, the handle is detached, as by scope_detach. Does nothing if the innermost scope does not own
    the handle.
  layers: [managed]
  constant_time: true

- declare: scope_detach(handle? handle) -> ()
  doc: Removes a handle from whichever scope owns it, so that it stays valid until it is released explicitly.
  layers: [managed]
  constant_time: true

- declare: context_new() -> (context context)
  doc: >-
    Creates a context, which holds the open scopes and LibTorch's modes (such as no-grad) of one coroutine or task. A
    new context has the same state as a new thread. Activate it with capi_context_switch.
  layers: []
  constant_time: true

- declare: context_switch(context? next) -> (context previous)
  doc: >-
    Makes the calling thread use the scopes and modes of the context next, or the thread's own if next is NULL. Returns
    the context that was in use before, or NULL if the thread was using its own state. That result is borrowed and needs
    no release. Only one thread at a time can use a context.
  layers: []

- declare: context_release(context? context) -> () returns void
  doc: >-
    Frees a context and closes the scopes that are still open in it. If a thread is using the context, this is deferred
    until that thread switches to another context or ends.
  layers: []

- declare: deleter_enqueue(pointer? context) -> () returns void
  doc: >-
    Adds a context pointer to the queue that capi_deleter_poll reads, and does nothing else. Pass the address of this
    function as a deleter or destructor if the host program's own code cannot be called from inside a release.
  layers: []
  constant_time: true

- declare: dlpack_release(dlpack? source) -> () returns void
  doc: Releases a DLPack tensor that no consumer has taken ownership of, by calling its deleter.
  layers: []
