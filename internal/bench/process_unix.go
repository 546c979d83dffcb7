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
	const residentField = 21 // counted from after the name
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		// To read the file of every process would take a seventh of a core from the planner.
		if pid, err := strconv.Atoi(entry.Name()); err != nil || !isInGroup(pid, leader) {
			continue
		}
		stat, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "stat")) // the process may have ended
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > residentField {
			pages, _ := strconv.ParseInt(string(fields[residentField]), 10, 64)
			sum += pages * int64(os.Getpagesize())
		}
	}
	return sum
}

func isInGroup(pid int, leader *os.Process) bool {
	group, err := syscall.Getpgid(pid)
	return err == nil && group == leader.Pid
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
