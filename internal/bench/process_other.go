//go:build !unix

package bench

import (
	"os"
	"os/exec"
)

// These systems have no process groups, and memory is not measured on them.

func formGroup(*exec.Cmd) {}

func killGroup(leader *os.Process) {
	_ = leader.Kill() // it fails if the process has ended
}

func groupBytes(*os.Process) int64 { return 0 }

func peakBytes(*os.ProcessState) int64 { return 0 }
