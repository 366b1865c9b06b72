package capi

import (
	"runtime"
	"time"
)

// Handle refers to a tensor or another object. The garbage collector releases it, unless Release or a Scope has.
type Handle struct {
	library *Library
	bits    word
}

// Release drops the reference now. It does nothing to a Handle that is nil or already released.
func (h *Handle) Release() {
	if h != nil {
		h.library.raw("release", h.bits)
	}
}

func (l *Library) own(bits word) *Handle {
	h := &Handle{l, bits}
	runtime.SetFinalizer(h, (*Handle).Release)
	return h
}

// Collect releases the handles that are unreachable.
func (l *Library) Collect() {
	// Finalizers run in no fixed order, so some may be left when the first wait ends.
	collectAndWait()
	collectAndWait()
	l.raw("error_release", l.raw("memory_collected"))
}

// Go collects when its own heap has doubled. With a large live heap, that takes millions of Handles.
func (l *Library) collectIfDue() {
	if !l.collectionDue() {
		return
	}
	l.collecting.Lock()
	defer l.collecting.Unlock()
	if l.collectionDue() { // unless another goroutine has just collected
		collectAndWait()
		l.raw("error_release", l.raw("memory_collected"))
	}
}

func (l *Library) collectionDue() bool {
	due := copyToC([]byte{0})
	defer freeCopy(due)
	l.raw("error_release", l.raw("memory_collection_due", due))
	return memory(due, 1)[0] != 0
}

// runtime.GC only queues finalizers, so this waits until one of its own has run.
func collectAndWait() {
	done := make(chan struct{})
	runtime.SetFinalizer(new(Handle), func(*Handle) { close(done) })
	runtime.GC()
	select {
	case <-done:
	case <-time.After(time.Second): // one goroutine runs all finalizers, and it may be the caller
	}
}
