module torch-capi/examples/go

go 1.19
