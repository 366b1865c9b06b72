package capi

import (
	"runtime"
	"sync/atomic"
	"syscall"
	"testing"
	"unsafe"
)

// Go turns SIGSEGV into a panic and preempts with SIGURG, and needs SA_ONSTACK on every handler. The binding repairs
// no handlers, because LibTorch installs none by default. These tests would notice a LibTorch that does.
// The one known exception is opt-in: with ENABLE_SIGUSR2 in its KINETO_CONFIG file, the profiler installs a handler
// for SIGUSR2 that lacks SA_ONSTACK.

// The kernel's struct sigaction on x86-64.
type sigaction struct{ handler, flags, restorer, mask uint64 }

var handlersBeforeLoading map[syscall.Signal]sigaction

func signalHandlers() map[syscall.Signal]sigaction {
	handlers := map[syscall.Signal]sigaction{}
	for signal := syscall.Signal(1); signal <= 64; signal++ {
		var action sigaction
		_, _, errno := syscall.RawSyscall6(
			syscall.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&action)), 8, 0, 0)
		if errno != 0 {
			panic(errno)
		}
		handlers[signal] = action
	}
	return handlers
}

func useThreadsAutogradAndProfiler() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	profiler := get("profiler_begin", true, true)
	x := tensor("ones_lo", []int{300, 300}, Fields{"requires_grad": true})
	call("tensor_backward", tensor("sum_t", tensor("mm_tt", x, x)), nil, nil, false)
	call("profiler_end", profiler)
}

func TestSignalHandlersAreStillGos(t *testing.T) {
	useThreadsAutogradAndProfiler()
	for signal, action := range signalHandlers() {
		if before := handlersBeforeLoading[signal]; action != before {
			t.Errorf("the handler of %q changed from %+v to %+v", signal, before, action)
		}
	}
}

func TestANilDereferenceStillPanics(t *testing.T) {
	useThreadsAutogradAndProfiler()
	var missing **Handle
	if _, ok := recovered(func() { *missing = nil }).(runtime.Error); !ok {
		t.Error("no runtime.Error")
	}
	caught := recovered(func() { backwardWith(func(*Handle) (*Handle, error) { return *missing, nil }) })
	if _, ok := caught.(*Panic).Value.(runtime.Error); !ok {
		t.Error("no runtime.Error in a hook")
	}
}

// A loop that calls nothing can be stopped for a collection only by a signal.
func TestALoopIsStillPreempted(t *testing.T) {
	var stop atomic.Bool
	started, preempted := make(chan struct{}), make(chan bool)
	go func() {
		useThreadsAutogradAndProfiler()
		close(started)
		for i := 0; i < 1e10 && !stop.Load(); i++ {
		}
		preempted <- stop.Load()
	}()
	<-started
	runtime.GC()
	stop.Store(true)
	equal(t, <-preempted, true)
}
