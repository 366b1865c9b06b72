package capi

import (
	"runtime"
	"testing"
	"time"
)

func TestTheCollectorReleasesHandles(t *testing.T) {
	before := liveHandles()
	for i := 0; i < 100; i++ {
		call("chunk_tll", tensor("eye_l", 2), 2, 0)
	}
	equal(t, liveHandles(), before)
}

// The collection before the retry would finalize an argument that nothing kept alive, and give invalid_handle.
func TestArgumentsOutliveACollectionDuringTheCall(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := lib.Call("tensor_new_empty_l", tensor("eye_l", 1), []int{1 << 58})
	runtime.ReadMemStats(&after)
	equal(t, err.(*Error).Kind, "out_of_memory")
	equal(t, after.NumForcedGC > before.NumForcedGC, true)
}

func TestTensorsAreCollectedDespiteALargeGoHeap(t *testing.T) {
	const budget, tensorBytes = 64 << 20, 4 << 20
	live := make([]byte, 512<<20) // Go would next collect after as much again
	defer runtime.KeepAlive(live)
	call("memory_set_budget", nil, budget)
	defer call("memory_set_budget", nil, 256<<20)
	lib.Collect()
	call("memory_reset_peak", nil)
	for i := 0; i < 20*budget/tensorBytes; i++ {
		tensor("empty_l", []int{tensorBytes / 4})
	}
	// Late finalizers can cost half a budget several times in a row.
	if peak := get("memory_peak_bytes", nil).(int64); peak > 4*budget {
		t.Errorf("the peak was %d bytes, with a budget of %d", peak, budget)
	}
}

func TestLiveDataOverTheBudgetIsNotCollectedAtEveryCall(t *testing.T) {
	call("memory_set_budget", nil, 1<<20)
	defer call("memory_set_budget", nil, 256<<20)
	lib.Collect()
	defer tensor("empty_l", []int{4 << 20}).Release()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := 0; i < 50; i++ {
		tensor("eye_l", 1)
	}
	runtime.ReadMemStats(&after)
	equal(t, after.NumForcedGC-before.NumForcedGC, uint32(1))
}

func TestAFinalizerMayCollect(t *testing.T) {
	done := make(chan struct{})
	runtime.SetFinalizer(new(*int), func(**int) { collectAndWait(); close(done) })
	runtime.GC()
	select {
	case <-done:
	case <-time.After(20 * time.Second):
		t.Fatal("the finalizer waits for itself")
	}
}
