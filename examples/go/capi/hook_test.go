package capi

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"
)

func backwardWith(hook Hook) (*Handle, error) {
	x := variable(3)
	call("tensor_register_hook", x, hook)
	_, err := lib.Call("tensor_backward", tensor("mul_tt", x, x), nil, nil, false)
	return x, err
}

func gradient(x *Handle) any { return get("tensor_item", tensor("tensor_grad", x)) }

func TestAHookMayReplaceOrKeepTheGradient(t *testing.T) {
	var kept *Handle
	equal(t, gradient(must(backwardWith(func(grad *Handle) (*Handle, error) { kept = grad; return nil, nil }))), 6.0)
	equal(t, get("tensor_item", kept), 6.0)
	equal(t, gradient(must(backwardWith(func(grad *Handle) (*Handle, error) {
		lib.Collect()
		return tensor("mul_ts", grad, 10), nil
	}))), 60.0)
}

func TestTheErrorOfAHookIsTheCauseOfTheCalls(t *testing.T) {
	_, err := backwardWith(func(*Handle) (*Handle, error) { return nil, io.EOF })
	equal(t, errors.Is(err, io.EOF), true)
	equal(t, err.Error(), "callback: EOF")
	_, err = backwardWith(func(grad *Handle) (*Handle, error) { grad.Release(); return grad, nil })
	equal(t, errors.Unwrap(err).(*Error).Kind, "invalid_handle")
}

// The backward pass turns grad mode off, and only its destructors turn it on again.
func TestAPanicLetsCReturnFirst(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for _, value := range []any{"boom", nil} {
		caught := recovered(func() { backwardWith(func(*Handle) (*Handle, error) { panic(value) }) })
		equal(t, get("mode_grad_enabled"), true)
		panicked, ok := caught.(*Panic)
		if !ok || panicked.Value != value || !strings.Contains(string(panicked.Stack), t.Name()) {
			t.Errorf("got %v, want a *Panic of %v", caught, value)
		}
	}
}

func TestAHookIsDroppedWhenItCanNoLongerRun(t *testing.T) {
	holdingATensor := func() Hook {
		held := tensor("eye_l", 1)
		return func(*Handle) (*Handle, error) { return held, nil }
	}
	lib.Collect()
	before := liveHandles()
	call("tensor_register_hook", variable(1), holdingATensor())
	fails(t, "invalid_argument", "gradient", "tensor_register_hook", tensor("eye_l", 1), holdingATensor())
	lib.Collect() // releases the variable, which held the hook
	equal(t, liveHandles(), before)
}
