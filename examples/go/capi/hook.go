package capi

// #include <stdint.h>
import "C"

import (
	"fmt"
	"runtime"
	"runtime/cgo"
	"runtime/debug"
)

// Hook gets a gradient, which it may keep, and returns a replacement or nil. If it panics, the Call that ran it panics
// with a *Panic. It must not call runtime.Goexit, which nothing can stop from abandoning the C frames.
type Hook = func(grad *Handle) (*Handle, error)

// Panic holds what a Hook panicked with, and the stack at that point.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("a hook panicked: %v\n%s", p.Value, p.Stack) }

// C may not keep a Go pointer, so a hook's context is a cgo.Handle of its registration.
type registration struct {
	*Library
	hook Hook
}

// Go can be entered from any thread and from a finalizer, so it does not need the library's queue of deleters.
//
//export dropHook
func dropHook(context C.uint64_t) { cgo.Handle(context).Delete() }

//export runHook
func runHook(context, grad, out C.uint64_t) (cError C.uint64_t) {
	r := cgo.Handle(context).Value().(registration)
	returned := false // recover alone cannot tell a return from panic(nil)
	defer func() {
		// A panic would skip LibTorch's frames without running their destructors.
		if value := recover(); !returned {
			cError = r.fail(&Panic{value, debug.Stack()})
		}
	}()
	if err := r.run(word(grad), word(out)); err != nil {
		cError = r.fail(err)
	}
	returned = true
	return cError
}

// The gradient is borrowed and the library takes over the replacement, so both are duplicated.
func (r registration) run(borrowed, out word) (err error) {
	var grad *Handle
	if borrowed != 0 {
		if grad, err = Get[*Handle](r.Library, "duplicate", &Handle{bits: borrowed}); err != nil {
			return err
		}
	}
	replacement, err := r.hook(grad)
	if err != nil || replacement == nil {
		return err
	}
	defer runtime.KeepAlive(replacement)
	return r.takeError(r.raw("duplicate", replacement.bits, out))
}

func (r registration) fail(err error) C.uint64_t {
	message := copyToC([]byte(fmt.Sprint(err, "\x00")))
	defer freeCopy(message)
	cError := r.raw("error_new", word(r.manifest.Enums["error_kind"]["callback"]), message)
	r.failures.Store(cError, err)
	return C.uint64_t(cError)
}
