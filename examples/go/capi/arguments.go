package capi

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"runtime/cgo"
	"strings"
	"unsafe"
)

// Fields is one of the manifest's structs, such as the options Fields{"dtype": "int8"}. A missing field is zero.
type Fields map[string]any

// Slice is the index start:stop:step.
func Slice(start, stop, step int) Fields {
	return Fields{"kind": "slice", "start": start, "stop": stop, "step": step}
}

// A frame holds the C arguments of one call. Everything that they point to is a copy in C's memory, because cgo
// allows no Go pointer in the array that libffi reads.
type frame struct {
	*Library
	words     []word
	doubles   []bool
	copies    []word
	copyBacks []func()
}

func (f *frame) add(words ...word) {
	f.words, f.doubles = append(f.words, words...), append(f.doubles, make([]bool, len(words))...)
}

func (f *frame) copy(data []byte) word {
	address := copyToC(data)
	f.copies = append(f.copies, address)
	return address
}

func (f *frame) free() {
	for _, address := range f.copies {
		freeCopy(address)
	}
}

func isNone(value any) bool { return value == nil || value == (*Handle)(nil) }

// push adds the C arguments for one parameter.
func (f *frame) push(p param, value any) error {
	shape, v := f.shape(p.Type), reflect.ValueOf(value)
	none := isNone(value) && (p.Optional || p.Type == "options")
	hook, _ := value.(Hook)
	switch {
	case none && shape == "list":
		f.add(0, math.MaxUint64) // a count of -1
	case none:
		f.add(0)
	case shape == "list" && v.Kind() == reflect.Slice:
		info, items := f.manifest.Types[p.Type], []byte{}
		for i := 0; i < v.Len(); i++ {
			item := v.Index(i).Interface()
			data, err := f.encode(info.Item, item)
			if info.ItemOptional && isNone(item) {
				data = make([]byte, wordSize)
			} else if err != nil {
				return fmt.Errorf("item %d: %w", i, err)
			}
			items = append(items, data...)
		}
		f.add(f.copy(items), word(v.Len()))
	case shape == "bytes" && v.Kind() == reflect.Slice && v.Type().Elem().Kind() <= reflect.Complex128:
		data := unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size()))
		address := f.copy(data)
		f.add(address, word(len(data)))
		if p.Mutable {
			f.copyBacks = append(f.copyBacks, func() { copy(data, memory(address, len(data))) })
		}
	case p.Type == "tensor_hook" && hook != nil:
		run, drop := hookFunctions() // a hook is the last parameter, so the call is sure to be made and to drop it
		f.add(run, word(cgo.NewHandle(registration{f.Library, hook})), drop)
	default:
		data, err := f.encode(p.Type, value)
		if err != nil {
			return err
		}
		if shape == "struct" || shape == "value" && p.Optional {
			f.add(f.copy(data))
		} else {
			f.add(toWord(data))
			f.doubles[len(f.doubles)-1] = p.Type == "double"
		}
	}
	return nil
}

// encode returns a value as it is stored in a C array or struct.
func (f *frame) encode(name string, value any) ([]byte, error) {
	shape, v := f.shape(name), reflect.ValueOf(value)
	text, isText := value.(string)
	handle, _ := value.(*Handle)
	var bits word
	switch {
	case shape == "struct":
		return f.encodeStruct(name, value)
	case name == "int" && v.CanInt(), name == "int32" && v.CanInt() && v.Int() == int64(int32(v.Int())):
		bits = word(v.Int())
	case name == "int" && v.CanUint() && v.Uint() <= math.MaxInt64:
		bits = v.Uint()
	case name == "double" && (v.CanFloat() || v.CanInt() || v.CanUint()):
		bits = math.Float64bits(v.Convert(reflect.TypeOf(0.0)).Float())
	case name == "bool" && v.Kind() == reflect.Bool:
		if v.Bool() {
			bits = 1
		}
	case shape == "enum" && f.manifest.Enums[name][text] != 0:
		bits = word(f.manifest.Enums[name][text])
	case shape == "string" && isText && !strings.Contains(text, "\x00"):
		bits = f.copy([]byte(text + "\x00"))
	case shape == "handle" && handle != nil:
		bits = handle.bits
	default:
		return nil, mismatch(name, value)
	}
	return binary.LittleEndian.AppendUint64(nil, bits)[:f.size(name)], nil
}

func (f *frame) encodeStruct(name string, value any) ([]byte, error) {
	fields := toFields(name, value)
	if fields == nil {
		return nil, mismatch(name, value)
	}
	data, used := make([]byte, f.size(name)), 0
	for _, field := range f.manifest.Structs["capi_"+name].Fields {
		if value, ok := fields[field.Name]; ok {
			part, err := f.encode(field.typeName(), value)
			if err != nil {
				return nil, fmt.Errorf("field %s: %w", field.Name, err)
			}
			copy(data[field.Offset:], part)
			used++
		}
	}
	if used < len(fields) {
		return nil, fmt.Errorf("%v has a field that %s lacks", fields, name)
	}
	return data, nil
}

// toFields spells out a scalar or a device. It returns nil for a value that cannot be the struct.
func toFields(name string, value any) Fields {
	switch v := reflect.ValueOf(value); {
	case name == "scalar" && value == true:
		return Fields{"kind": "bool", "integer": 1}
	case name == "scalar" && value == false:
		return Fields{"kind": "bool"}
	case name == "scalar" && v.CanUint() && v.Uint() > math.MaxInt64:
		return Fields{"kind": "uint", "integer": int64(v.Uint())}
	case name == "scalar" && (v.CanInt() || v.CanUint()):
		return Fields{"kind": "int", "integer": value}
	case name == "scalar" && v.CanFloat():
		return Fields{"kind": "double", "real": value}
	case name == "device" && v.Kind() == reflect.String:
		return Fields{"type": value, "index": -1}
	}
	fields, _ := value.(Fields)
	return fields
}

func mismatch(name string, value any) error {
	if kind := reflect.ValueOf(value).Kind(); kind == reflect.Slice || kind == reflect.Pointer {
		return fmt.Errorf("expected %s, but got a %T", name, value)
	}
	return fmt.Errorf("expected %s, but got %#v", name, value)
}
