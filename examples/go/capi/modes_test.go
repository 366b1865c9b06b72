package capi

import (
	"errors"
	"runtime"
	"sync"
	"testing"
	"time"
)

func TestModesAndScopesStayWithTheirGoroutine(t *testing.T) {
	var group sync.WaitGroup
	for i := 0; i < 16; i++ {
		group.Add(1)
		go func(inMode bool) {
			defer group.Done()
			body := func() error {
				for j := 0; j < 20; j++ {
					time.Sleep(time.Millisecond) // invites the scheduler to use the thread for another goroutine
					if get("mode_grad_enabled") == inMode {
						return errors.New("the grad mode is another goroutine's")
					}
				}
				return nil
			}
			if inMode {
				equal(t, lib.Scope(func() error { return lib.Mode("no_grad", body) }), nil)
			} else {
				equal(t, body(), nil)
			}
		}(i%2 == 0)
	}
	group.Wait()
}

func TestAPanicLeavesModesAndScopes(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var x *Handle
	body := func() error {
		x = tensor("eye_l", 1)
		panic(get("mode_inference_enabled"))
	}
	equal(t, recovered(func() { lib.Scope(func() error { return lib.Mode("inference", body, true) }) }), true)
	equal(t, get("mode_inference_enabled"), false)
	fails(t, "invalid_handle", "self", "neg_t", x)
}
