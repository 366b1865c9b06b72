package capi

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoadSaysWhichFileIsMissing(t *testing.T) {
	folder := t.TempDir()
	_, err := Load(folder)
	equal(t, errors.Is(err, os.ErrNotExist), true)
	share := must(filepath.Abs(filepath.Join(os.Getenv("CAPI_BUILD"), "share")))
	equal(t, os.Symlink(share, filepath.Join(folder, "share")), nil)
	if _, err = Load(folder); err == nil || !strings.Contains(err.Error(), "libtorch_capi.so") {
		t.Error(err)
	}
}

func TestErrorsHaveAKindAndAMessage(t *testing.T) {
	x := tensor("ones_l", []int{2})
	fails(t, "index", "Dimension out of range", "sort_tl", x, 5)
	x.Release()
	fails(t, "invalid_handle", "self", "neg_t", x)
}

func TestBadArgumentsAreNamed(t *testing.T) {
	x := tensor("ones_l", []int{2})
	fails(t, "invalid_argument", "takes 2 arguments, but got 1", "sort_tl", x)
	fails(t, "invalid_argument", "'dim': expected int, but got 0.5", "sort_tl", x, 0.5)
	fails(t, "invalid_argument", "'self': expected tensor", "neg_t", nil)
	fails(t, "invalid_argument", "item 1: expected tensor", "cat_l", []*Handle{x, nil})
	fails(t, "invalid_argument", "expected string", "gelu_ts", x, "none\x00more")
	fails(t, "invalid_argument", "expected dtype", "ones_lo", []int{}, Fields{"dtype": "float33"})
	fails(t, "invalid_argument", "a field that options lacks", "ones_lo", []int{}, Fields{"type": "int8"})
	fails(t, "invalid_argument", "expected int32", "memory_live_bytes", Fields{"type": "cpu", "index": 1 << 32})
	for _, name := range []string{"tensor_numel", "sort_t"} {
		if _, err := Get[string](lib, name, x); err == nil {
			t.Errorf("%s returned a string", name)
		}
	}
}

func TestUnsupportedFunctionsSayWhy(t *testing.T) {
	x := tensor("ones_l", []int{2})
	fails(t, "unsupported", `no function "sotr_t"`, "sotr_t", x)
	fails(t, "unsupported", "type dlpack", "tensor_to_dlpack", x)
	fails(t, "unsupported", "type unmanaged_tensor", "tensor_to_unmanaged", x)
	fails(t, "unsupported", "type loss_closure", "optimizer_step_closure", nil, nil)
	fails(t, "unsupported", "cannot return the type pointer", "alloc", 8)
}

func TestNoneDiffersFromZeroAndFromEmpty(t *testing.T) {
	x := tensor("full_ls", []int{2, 1}, -3.0)
	equal(t, get("tensor_grad", x), nil)
	equal(t, get("tensor_item", tensor("sum_t", tensor("clamp_tss", x, nil, 5))), -6.0)
	equal(t, get("tensor_item", tensor("sum_t", tensor("clamp_tss", x, 0, 5))), 0.0)
	equal(t, get("tensor_sizes", tensor("argmax_tl", x, nil)), []int64{})
	equal(t, get("tensor_sizes", tensor("argmax_tl", x, 0)), []int64{1})
	equal(t, get("tensor_sizes", tensor("linear_ttt", x, x, (*Handle)(nil))), []int64{2, 2})
	equal(t, get("tensor_sizes", tensor("index_tl", x, []any{nil, tensor("full_ls", []int{3}, 0)})), []int64{2, 3})
	equal(t, get("tensor_sizes", tensor("fft_rfftn_tl", x, nil)), []int64{2, 1})
	fails(t, "runtime", "at least one axis", "fft_rfftn_tl", x, []int(nil))
}

func TestNumbersKeepAll64Bits(t *testing.T) {
	for _, number := range []any{
		int64(math.MaxInt64), int64(math.MinInt64), int64(1<<53 + 1), uint64(math.MaxUint64), 0.1, true, false,
	} {
		equal(t, get("tensor_item", tensor("tensor_from_number", number)), number)
	}
	huge := []int64{1<<53 + 1}
	equal(t, get("tensor_sizes", tensor("empty_lo", huge, Fields{"device": "meta"})), huge)
	fails(t, "invalid_argument", "expected int", "eye_l", uint64(1<<63))
}

func TestStructsEnumsAndSeveralResults(t *testing.T) {
	x := tensor("tensor_from_data", []int16{3, 1, 2}, []int{3}, Fields{"dtype": "int16", "device": "cpu"})
	equal(t, get("tensor_scalar_type", x), "int16")
	equal(t, get("tensor_device", x), Fields{"type": "cpu", "index": int64(-1)})
	equal(t, get("tensor_sizes", tensor("tensor_getitem", x, []any{Fields{"kind": "new_axis"}, Slice(0, 3, 2)}, []any{})),
		[]int64{1, 2})
	results, sorted, indices := call("sort_t", x), make([]int16, 3), make([]int64, 3)
	call("tensor_copy_to", results[0], sorted)
	call("tensor_copy_to", results[1], indices)
	equal(t, sorted, []int16{1, 2, 3})
	equal(t, indices, []int64{1, 2, 0})
}

func TestCNeverGetsGoMemory(t *testing.T) {
	data := []byte{1, 2}
	f := frame{Library: lib}
	defer f.free()
	equal(t, f.push(param{Type: "bytes"}, data), nil)
	data[0] = 9
	equal(t, memory(f.words[0], 2), []byte{1, 2})

	fails(t, "invalid_argument", "expected bytes", "tensor_from_data", []*byte{&data[0]}, []int{2}, nil)
	fails(t, "unsupported", "type deleter", "tensor_from_buffer", data, []int{2}, nil, nil, nil)
}
