package capi

import (
	"errors"
	"log"
	"os"
	"reflect"
	"strings"
	"testing"
)

var lib *Library

func TestMain(m *testing.M) {
	handlersBeforeLoading = signalHandlers()
	var err error
	if lib, err = Load(os.Getenv("CAPI_BUILD")); err != nil {
		log.Fatalf("CAPI_BUILD must name the build folder: %v", err)
	}
	os.Exit(m.Run())
}

// The helpers panic instead of calling t.Fatal, which is not allowed in a hook or on another goroutine.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func call(name string, args ...any) []any     { return must(lib.Call(name, args...)) }
func get(name string, args ...any) any        { return must(Get[any](lib, name, args...)) }
func tensor(name string, args ...any) *Handle { return must(Get[*Handle](lib, name, args...)) }

func variable(value float64) *Handle {
	return tensor("full_lso", []int{}, value, Fields{"requires_grad": true})
}

func liveHandles() int64 {
	lib.Collect()
	return get("live_handles").(int64)
}

func recovered(body func()) (value any) {
	defer func() { value = recover() }()
	body()
	return nil
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func fails(t *testing.T, kind, message, name string, args ...any) {
	t.Helper()
	_, err := lib.Call(name, args...)
	var e *Error
	if !errors.As(err, &e) || e.Kind != kind || !strings.Contains(e.Message, message) {
		t.Errorf("%s: got %v, want %s with %q", name, err, kind, message)
	}
}
