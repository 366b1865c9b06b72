package capi

/*
#cgo LDFLAGS: -lffi -ldl
#include <dlfcn.h>
#include <ffi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

extern uint64_t runHook(uint64_t context, uint64_t grad, uint64_t replacement);
extern void dropHook(uint64_t context);

// dlerror is thread-local, and a goroutine may change threads between two calls to C.
static void *open_library(const char *path, char **problem) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) *problem = strdup(dlerror());
  return library;
}

// On x86-64, every argument but a double is passed in the same way as a 64-bit integer.
static uint64_t invoke(uint64_t function, uint64_t *words, bool *doubles, int count) {
  ffi_type *types[count + 1];
  void *values[count + 1];
  for (int i = 0; i < count; ++i) {
    types[i] = doubles && doubles[i] ? &ffi_type_double : &ffi_type_uint64;
    values[i] = &words[i];
  }
  ffi_cif cif;
  uint64_t result = 0;
  if (ffi_prep_cif(&cif, FFI_DEFAULT_ABI, count, &ffi_type_uint64, types) != FFI_OK) abort();
  ffi_call(&cif, (void (*)(void))function, &result, values);
  return result;
}
*/
import "C"

import (
	"errors"
	"reflect"
	"unsafe"
)

// A word is one C argument. Handles and contexts are pointers to C, but not addresses, so they must never be stored in
// an unsafe.Pointer, which Go's runtime inspects.
type word = uint64

const wordSize = 8

func open(path string) (unsafe.Pointer, error) {
	var problem *C.char
	cPath := C.CString(path)
	defer C.free(unsafe.Pointer(cPath))
	if shared := C.open_library(cPath, &problem); shared != nil {
		return shared, nil
	}
	defer C.free(unsafe.Pointer(problem))
	return nil, errors.New(C.GoString(problem))
}

func lookup(shared unsafe.Pointer, symbol string) word {
	cSymbol := C.CString(symbol)
	defer C.free(unsafe.Pointer(cSymbol))
	return word(uintptr(C.dlsym(shared, cSymbol)))
}

// invoke calls a C function. doubles says which words are doubles, and may be nil if none is.
func invoke(address word, words []word, doubles []bool) word {
	cWords, cDoubles := reflect.ValueOf(words).UnsafePointer(), reflect.ValueOf(doubles).UnsafePointer()
	return word(C.invoke(C.uint64_t(address), (*C.uint64_t)(cWords), (*C.bool)(cDoubles), C.int(len(words))))
}

func hookFunctions() (run, drop word) { return word(uintptr(C.runHook)), word(uintptr(C.dropHook)) }

// The rest deals only with C's memory, which Go neither moves nor frees.

func pointer(address word) unsafe.Pointer  { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }
func memory(address word, size int) []byte { return unsafe.Slice((*byte)(pointer(address)), size) }
func cell(address word) *word              { return (*word)(pointer(address)) }
func goString(address word) string         { return C.GoString((*C.char)(pointer(address))) }
func copyToC(data []byte) word             { return word(uintptr(C.CBytes(data))) }
func freeCopy(address word)                { C.free(pointer(address)) }
