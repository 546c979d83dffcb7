package bench

import (
	"context"
	"os/exec"
	"time"
)

// ending is how a process ended.
type ending struct {
	Usage
	// limit is OutOfTime or OutOfMemory if the process was stopped for that.
	limit Status
	// failure is nil after an exit with code 0.
	failure        error
	stdout, stderr tail
}

// tail keeps the end of what is written to it, so that a planner's log cannot fill the memory.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 32 << 20
	if len(*t) > 2*kept {
		*t = append((*t)[:0], (*t)[len(*t)-kept:]...)
	}
	*t = append(*t, data...)
	return len(data), nil
}

// execute runs a command in a folder, and ends it and its children at a limit. The error is the
// context's, or tells that the command did not start.
func execute(ctx context.Context, words []string, folder string, limits Limits) (*ending, error) {
	const period = 50 * time.Millisecond
	end := &ending{}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &end.stdout, &end.stderr
	cmd.WaitDelay = time.Second // for a child that outlives the planner and holds its pipes
	formGroup(cmd)
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	defer killGroup(cmd.Process)
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()

	deadline, ticks, interrupted := time.After(limits.Time), time.Tick(period), ctx.Done()
	stop := func(limit Status) {
		end.limit, deadline, ticks, interrupted = limit, nil, nil, nil
		killGroup(cmd.Process)
	}
	for {
		select {
		case <-interrupted:
			stop("")
		case <-deadline:
			stop(OutOfTime)
		case <-ticks:
			if end.PeakBytes = max(end.PeakBytes, groupBytes(cmd.Process)); end.PeakBytes > limits.Memory {
				stop(OutOfMemory)
			}
		case end.failure = <-exited:
			end.WallSeconds = seconds(time.Since(began))
			if state := cmd.ProcessState; state != nil {
				end.CPUSeconds, end.PeakBytes = seconds(state.UserTime()+state.SystemTime()), max(end.PeakBytes, peakBytes(state))
			}
			return end, ctx.Err()
		}
	}
}

func seconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e6 }
