package capi

import (
	"fmt"
	"runtime"
)

// Error is a failure of a call. Kind is a member of the manifest's error_kind, such as "out_of_memory".
type Error struct {
	Kind, Message string
	cause         error
}

func (e *Error) Error() string { return e.Kind + ": " + e.Message }

// Unwrap returns the error of the Hook that made the call fail, if one did.
func (e *Error) Unwrap() error { return e.cause }

func failure(kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Call calls the function that has this name in the manifest, with all of its parameters in order.
func (l *Library) Call(name string, args ...any) ([]any, error) {
	fn, err := l.find(name, len(args))
	if err != nil {
		return nil, err
	}
	if !fn.ConstantTime {
		l.collectIfDue()
	}
	f := frame{Library: l}
	defer f.free()
	for i, p := range fn.Params {
		if err := f.push(p, args[i]); err != nil {
			return nil, failure("invalid_argument", "%s: argument '%s': %v", name, p.Name, err)
		}
	}
	outs := make([][]word, len(fn.Results))
	for i, result := range fn.Results {
		outs[i] = f.pushResult(result.Type)
	}

	outcome := invoke(fn.address, f.words, f.doubles)
	if outcome != 0 && fn.Repeatable && l.errorKind(outcome) == "out_of_memory" {
		l.raw("error_release", outcome)
		l.Collect()
		outcome = invoke(fn.address, f.words, f.doubles)
	}
	runtime.KeepAlive(args) // the words are only numbers, and do not hold off a Handle's finalizer

	if fn.Returns == "int" {
		return []any{int64(outcome)}, nil
	}
	if fn.Returns == "error" && outcome != 0 {
		return nil, l.takeError(outcome)
	}
	for _, copyBack := range f.copyBacks {
		copyBack()
	}
	results := make([]any, len(outs))
	for i, out := range outs {
		results[i] = l.takeResult(fn.Results[i].Type, out)
	}
	return results, nil
}

// Get is Call for a function with one result. None becomes the zero value of T.
func Get[T any](l *Library, name string, args ...any) (value T, err error) {
	if fn := l.functions[name]; fn != nil && len(fn.Results) != 1 && fn.Returns != "int" {
		return value, failure("invalid_argument", "%s has %d results, so it needs Call", name, len(fn.Results))
	}
	results, err := l.Call(name, args...)
	if err != nil || results[0] == nil {
		return value, err
	}
	value, ok := results[0].(T)
	if !ok {
		err = failure("invalid_argument", "%s returned %T, not %T", name, results[0], value)
	}
	return value, err
}

var supportedShapes = map[string]bool{
	"value": true, "enum": true, "struct": true, "string": true, "handle": true, "list": true, "bytes": true,
}

// find refuses an unsupported function before it is called, so that no result can leak.
func (l *Library) find(name string, argCount int) (*function, error) {
	fn := l.functions[name]
	if fn == nil {
		return nil, failure("unsupported", "the managed layer has no function %q", name)
	}
	if fn.Returns != "error" && fn.Returns != "void" && fn.Returns != "int" {
		return nil, failure("unsupported", "%s: the Go binding cannot return the type %s", name, fn.Returns)
	}
	for _, p := range append(append([]param{}, fn.Params...), fn.Results...) {
		if !supportedShapes[l.shape(p.Type)] && p.Type != "tensor_hook" {
			return nil, failure("unsupported", "%s: the Go binding cannot pass '%s', of the type %s", name, p.Name, p.Type)
		}
	}
	if argCount != len(fn.Params) {
		return nil, failure("invalid_argument", "%s takes %d arguments, but got %d", name, len(fn.Params), argCount)
	}
	return fn, nil
}

// raw calls a function with no conversions, and without asking whether a collection is due.
func (l *Library) raw(name string, words ...word) word {
	return invoke(l.functions[name].address, words, nil)
}

func (l *Library) errorKind(cError word) string {
	kind, _ := l.member("error_kind", int32(l.raw("error_kind", cError))).(string)
	return kind
}

// takeError converts and releases an error, which may be NULL. It resumes the panic of a Hook.
func (l *Library) takeError(cError word) error {
	if cError == 0 {
		return nil
	}
	defer l.raw("error_release", cError)
	err := &Error{Kind: l.errorKind(cError), Message: goString(l.raw("error_message", cError))}
	if cause, ok := l.failures.LoadAndDelete(cError); ok {
		if panicked, ok := cause.(*Panic); ok {
			panic(panicked)
		}
		err.cause = cause.(error)
	}
	return err
}
