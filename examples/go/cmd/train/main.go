// Train fits a network with one hidden layer to y = sin(3 x0) x1. Usage: train BUILD_FOLDER
package main

import (
	"fmt"
	"log"
	"os"

	"torch-capi/examples/go/capi"
)

const samples, batch, hidden, steps = 256, 64, 32, 100

var lib *capi.Library

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func call(name string, args ...any) { must(lib.Call(name, args...)) }

func tensor(name string, args ...any) *capi.Handle {
	return must(capi.Get[*capi.Handle](lib, name, args...))
}

func item(x *capi.Handle) float64 { return must(capi.Get[float64](lib, "tensor_item", x)) }

func randomTensor(spread float64, requiresGrad bool, sizes ...int) *capi.Handle {
	x := tensor("tensor_uniform__dd", tensor("empty_l", sizes), -spread, spread)
	call("tensor_set_requires_grad", x, requiresGrad)
	return x
}

func lossOn(params []*capi.Handle, x *capi.Handle) *capi.Handle {
	columns := must(capi.Get[[]*capi.Handle](lib, "chunk_tll", x, 2, 1))
	wanted := tensor("mul_tt", tensor("sin_t", tensor("mul_ts", columns[0], 3)), columns[1])
	activations := tensor("tanh_t", tensor("linear_ttt", x, params[0], params[1]))
	return tensor("mse_loss_tt", tensor("linear_ttt", activations, params[2], params[3]), wanted)
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: train BUILD_FOLDER")
	}
	lib = must(capi.Load(os.Args[1]))

	call("manual_seed", 0)
	data := randomTensor(1, false, samples, 2)
	params := []*capi.Handle{
		randomTensor(2, true, hidden, 2), randomTensor(1, true, hidden),
		randomTensor(0.2, true, 1, hidden), randomTensor(0.2, true, 1),
	}
	optimizer := must(capi.Get[*capi.Handle](lib, "optimizer_new_adamw", params, 0.05, 0.9, 0.999, 1e-8, 0.01, false))

	for step := 0; step < steps; step++ {
		first := step * batch % samples
		loss := lossOn(params, tensor("tensor_getitem", data, []any{capi.Slice(first, first+batch, 1)}, []any{}))
		fmt.Printf("step %d: loss %.7f\n", step, item(loss))
		call("optimizer_zero_grad", optimizer, true)
		call("tensor_backward", loss, nil, nil, false)
		call("grad_clip_norm", params, 1, 2, true)
		call("optimizer_set_lr", optimizer, nil, 0.05*(1-float64(step)/steps))
		call("optimizer_step", optimizer)
	}

	err := lib.Mode("no_grad", func() error {
		_, err := fmt.Printf("all data: loss %.7f\n", item(lossOn(params, data)))
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
