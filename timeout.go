package vitrine

import (
	"runtime"
	"time"
)

// grace is the last part of a fair timeout.
const grace = 4 * time.Millisecond

// fairTimeout is [time.AfterFunc] for giving up on other goroutines' work. A timer
// jumps the scheduler's queue, so in a busy process it would blame them for never
// having had a turn. This one lets them run first, which costs an idle process nothing.
//
// giveUp may still run after the timer is stopped.
func fairTimeout(d time.Duration, giveUp func()) *time.Timer {
	return time.AfterFunc(d-grace, func() {
		runtime.Gosched()
		time.AfterFunc(grace, func() { // The wait also lets the network be polled.
			runtime.Gosched()
			giveUp()
		})
	})
}
