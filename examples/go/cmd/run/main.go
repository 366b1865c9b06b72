// Run runs a model from torch.export, and prints the name, sizes and values of each output. Each input has the
// smallest sizes that the export declares, and rises evenly from 0 to 1. Usage: run BUILD_FOLDER MODEL.pt2
package main

import (
	"fmt"
	"log"
	"os"

	"torch-capi/examples/go/capi"
)

var lib *capi.Library

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func get[T any](name string, args ...any) T { return must(capi.Get[T](lib, name, args...)) }

func exampleInput(model *capi.Handle, index int) *capi.Handle {
	description := must(lib.Call("program_describe_input", model, index))
	dtype, sizes := description[0], description[2].([]int64)
	count := int64(1)
	for _, size := range sizes {
		count *= size
	}
	ramp := get[*capi.Handle]("linspace_sslo", 0, 1, count, capi.Fields{"dtype": dtype})
	return get[*capi.Handle]("reshape_tl", ramp, sizes)
}

func values(x *capi.Handle) []float64 {
	data := make([]float64, get[int64]("tensor_numel", x))
	must(lib.Call("tensor_copy_to", get[*capi.Handle]("tensor_to_s", x, "float64"), data))
	return data
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: run BUILD_FOLDER MODEL.pt2")
	}
	lib = must(capi.Load(os.Args[1]))
	model := get[*capi.Handle]("program_load", os.Args[2], nil, nil)

	var inputs, outputs []*capi.Handle
	for i := range get[[]string]("program_input_names", model) {
		inputs = append(inputs, exampleInput(model, i))
	}
	err := lib.Mode("no_grad", func() (err error) {
		outputs, err = capi.Get[[]*capi.Handle](lib, "program_run", model, inputs)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	for i, name := range get[[]string]("program_output_names", model) {
		fmt.Println(name, get[[]int64]("tensor_sizes", outputs[i]), values(outputs[i]))
	}
}
