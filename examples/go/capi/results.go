package capi

import (
	"encoding/binary"
	"math"
)

// pushResult adds the out-pointers for one result, and returns them.
func (f *frame) pushResult(name string) []word {
	out := []word{f.copy(make([]byte, f.size(name)))}
	if f.shape(name) == "list" {
		out = append(out, f.copy(make([]byte, wordSize)))
	}
	f.add(out...)
	return out
}

// takeResult reads a result through its out-pointers, and frees what the library allocated for it.
func (l *Library) takeResult(name string, out []word) any {
	shape := l.shape(name)
	if shape == "list" || shape == "string" {
		defer l.raw("free", *cell(out[0]))
	}
	if shape != "list" {
		return l.decode(name, memory(out[0], l.size(name)))
	}
	item := l.manifest.Types[name].Item
	data := memory(*cell(out[0]), int(*cell(out[1]))*l.size(item))
	switch {
	case item == "int":
		return decodeList[int64](l, item, data)
	case l.shape(item) == "string":
		return decodeList[string](l, item, data)
	}
	return decodeList[*Handle](l, item, data)
}

func decodeList[T any](l *Library, item string, data []byte) []T {
	items := make([]T, len(data)/l.size(item))
	for i := range items {
		items[i], _ = l.decode(item, data[i*l.size(item):]).(T) // None stays the zero value
	}
	return items
}

// decode reads the value at the start of data. It takes ownership of a handle.
func (l *Library) decode(name string, data []byte) any {
	switch shape, bits := l.shape(name), toWord(data[:l.size(name)]); {
	case shape == "struct":
		fields := Fields{}
		for _, field := range l.manifest.Structs["capi_"+name].Fields {
			fields[field.Name] = l.decode(field.typeName(), data[field.Offset:])
		}
		if name == "scalar" {
			return toNumber(fields)
		}
		return fields
	case shape == "enum":
		return l.member(name, int32(bits))
	case name == "int":
		return int64(bits)
	case name == "int32":
		return int64(int32(bits))
	case name == "double":
		return math.Float64frombits(bits)
	case name == "bool":
		return bits != 0
	case bits == 0:
		return nil
	case shape == "string":
		return goString(bits)
	default:
		return l.own(bits)
	}
}

func toNumber(scalar Fields) any {
	switch scalar["kind"] {
	case "bool":
		return scalar["integer"] != int64(0)
	case "int":
		return scalar["integer"]
	case "uint":
		return uint64(scalar["integer"].(int64))
	case "double":
		return scalar["real"]
	}
	return scalar
}

// member returns the name of an enum's member, or nil for None.
func (l *Library) member(enum string, number int32) any {
	for name, candidate := range l.manifest.Enums[enum] {
		if candidate == number {
			return name
		}
	}
	return nil
}

func toWord(data []byte) word {
	var padded [wordSize]byte
	copy(padded[:], data)
	return binary.LittleEndian.Uint64(padded[:])
}
