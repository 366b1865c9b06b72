package capi

import "runtime"

// Mode runs body in the mode of mode_enter_<name>, such as "no_grad". Goroutines that body starts are not in the mode.
func (l *Library) Mode(name string, body func() error, args ...any) error {
	return l.within("mode_enter_"+name, "mode_leave", body, args...)
}

// Scope runs body, and then releases the handles that it created, except those given to scope_escape.
func (l *Library) Scope(body func() error) error {
	return l.within("scope_enter", "scope_leave", body)
}

// Modes and scopes belong to an OS thread. The lock keeps this goroutine on that thread, and all others off it.
func (l *Library) within(enter, leave string, body func() error, args ...any) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	token, err := Get[int64](l, enter, args...)
	if err != nil {
		return err
	}
	defer func() {
		if _, leaveErr := l.Call(leave, token); err == nil {
			err = leaveErr
		}
	}()
	return body()
}
