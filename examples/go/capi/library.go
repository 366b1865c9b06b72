// Package capi calls the managed layer of torch-capi from Go. It reads each function's signature from the manifest at
// run time, as docs/guides/writing-a-binding.md explains.
//
//	In the manifest   As an argument                             As a result
//	int, double       any integer; for a double, any float too   int64, float64
//	scalar            a bool, an integer or a float              bool, int64, uint64, float64; Fields if complex
//	enums             a string, such as "float32"                string
//	structs           Fields; for a device, also "cpu"           Fields
//	handles           *Handle                                    *Handle
//	lists             any slice; a nil one is empty, not None    []int64, []string or []*Handle
//	bytes, buffer     a slice of numbers, which is copied
//	tensor_hook       Hook
//	None              nil, or a nil *Handle                      nil
//
// A function with another callback, a pointer, an unmanaged handle or a deleter returns an "unsupported" Error. That
// rules out tensor_from_buffer, which would make C keep a pointer to Go's memory.
package capi

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// The parts of the manifest that the binding reads.
type (
	manifest struct {
		Enums     map[string]map[string]int32
		Structs   map[string]layout
		Types     map[string]typeInfo
		Functions []*function
	}
	layout struct {
		Size   int
		Fields []field
	}
	field struct {
		Name, Type, Enum string
		Offset           int
	}
	typeInfo struct {
		Shape, Item  string
		ItemOptional bool `json:"item_optional"`
	}
	function struct {
		Name, Returns   string
		Params, Results []param
		Symbols         struct{ Managed string }
		ConstantTime    bool `json:"constant_time"`
		Repeatable      bool
		address         word
	}
	param struct {
		Name, Type        string
		Optional, Mutable bool
	}
)

// Library is a loaded torch-capi. Any goroutine may use it.
type Library struct {
	manifest   manifest
	functions  map[string]*function
	collecting sync.Mutex
	failures   sync.Map // a hook's error, by the address of the capi_error that carries it through C
}

// Load opens the library and the manifest in a build folder or an installation prefix.
func Load(folder string) (*Library, error) {
	l := &Library{functions: map[string]*function{}}
	text, err := os.ReadFile(filepath.Join(folder, "share/torch_capi/manifest.json"))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &l.manifest); err != nil {
		return nil, fmt.Errorf("the manifest in %s: %w", folder, err)
	}
	shared, err := open(filepath.Join(folder, "lib/libtorch_capi.so"))
	if err != nil {
		return nil, err
	}
	for _, fn := range l.manifest.Functions {
		if fn.Symbols.Managed == "" {
			continue
		}
		if fn.address = lookup(shared, fn.Symbols.Managed); fn.address == 0 {
			return nil, fmt.Errorf("the library in %s lacks %s, which its manifest lists", folder, fn.Symbols.Managed)
		}
		l.functions[fn.Name] = fn
	}
	return l, nil
}

// typeName translates a field's C type to the name that a parameter of that type would have.
func (f field) typeName() string {
	switch {
	case f.Enum != "":
		return f.Enum
	case f.Type == "int64_t":
		return "int"
	}
	return strings.TrimSuffix(strings.TrimPrefix(f.Type, "capi_"), "_t")
}

// shape also knows the enums that occur only as fields of structs.
func (l *Library) shape(name string) string {
	if _, ok := l.manifest.Enums[name]; ok {
		return "enum"
	}
	return l.manifest.Types[name].Shape
}

// size is the number of bytes that a value of the type takes in an array or a struct.
func (l *Library) size(name string) int {
	switch {
	case l.shape(name) == "struct":
		return l.manifest.Structs["capi_"+name].Size
	case l.shape(name) == "enum" || name == "int32":
		return 4
	case name == "bool":
		return 1
	}
	return wordSize
}
