package vitrine

import "runtime"

// growStack gives a new goroutine the stack that a call or a request will need.
// Left to happen deep inside one, the copy would be up to a quarter of its CPU time.
//
//go:noinline
func growStack() {
	var room [5 << 10]byte
	runtime.KeepAlive(&room)
}
