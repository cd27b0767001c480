package judging

import (
	"syscall"
	"time"
)

func cpuTime() time.Duration {
	process, _ := syscall.GetCurrentProcess()
	var created, exited, kernel, user syscall.Filetime
	_ = syscall.GetProcessTimes(process, &created, &exited, &kernel, &user) // It cannot fail for this process.
	ticks := func(t syscall.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return time.Duration(100 * (ticks(kernel) + ticks(user)))
}
