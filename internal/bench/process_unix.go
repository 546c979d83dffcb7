//go:build unix

package bench

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

func formGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // it fails if all have ended
}

// groupBytes adds up the resident memory of a process group. It is 0 without Linux's /proc.
func groupBytes(leader *os.Process) (sum int64) {
	const groupField, residentField = 2, 21 // counted from after the name
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path) // the process may have ended
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > residentField && string(fields[groupField]) == strconv.Itoa(leader.Pid) {
			pages, _ := strconv.ParseInt(string(fields[residentField]), 10, 64)
			sum += pages * int64(os.Getpagesize())
		}
	}
	return sum
}

// peakBytes is the most resident memory that the process had, or 0 if that is not known: Linux
// starts a child's figure at its parent's, so one that is no higher says nothing.
func peakBytes(state *os.ProcessState) int64 {
	var own syscall.Rusage
	child, ok := state.SysUsage().(*syscall.Rusage)
	if !ok || syscall.Getrusage(syscall.RUSAGE_SELF, &own) != nil || runtime.GOOS == "linux" && child.Maxrss <= own.Maxrss {
		return 0
	}
	peak := int64(child.Maxrss) //nolint:unconvert // it has 32 bits on some systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return 1024 * peak
}
