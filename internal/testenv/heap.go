package testenv

import "runtime"

// LiveHeap returns the bytes that are still in use after a collection.
func LiveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // Pools take two cycles to empty.
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
