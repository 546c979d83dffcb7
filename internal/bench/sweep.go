package bench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"time"
)

// Job is one planner on one problem.
type Job struct {
	Problem Problem
	Planner Planner
}

// Jobs pairs each problem with each planner.
func Jobs(problems []Problem, planners ...Planner) (jobs []Job) {
	for _, problem := range problems {
		for _, planner := range planners {
			jobs = append(jobs, Job{problem, planner})
		}
	}
	return jobs
}

// Limits hold for each process. Memory is in bytes.
type Limits struct {
	Time   time.Duration
	Memory int64
}

// Shard is the Number-th of Count parts of a sweep, counted from 1.
type Shard struct{ Number, Count int }

// Of returns the shard's jobs. Problems are dealt out in turn, each with all its planners, so that
// the shards are alike and the times on one problem come from one machine.
func (s Shard) Of(jobs []Job) (own []Job) {
	numbers := map[[2]string]int{}
	for _, job := range jobs {
		problem := [2]string{job.Problem.Suite, job.Problem.Name}
		if _, seen := numbers[problem]; !seen {
			numbers[problem] = len(numbers)
		}
		if numbers[problem]%s.Count == s.Number-1 {
			own = append(own, job)
		}
	}
	return own
}

// Sweep runs jobs one at a time, and appends each result to a file.
type Sweep struct {
	// Program is the path of mxplan, and Version its version.
	Program, Version string
	Limits           Limits
	Results          string
	// Progress receives each new record, with the number of its job from 1.
	Progress func(number int, record Record)
}

// Run skips the jobs whose results the file already holds, and returns the latest of all its records.
func (s Sweep) Run(ctx context.Context, jobs []Job) ([]Record, error) {
	records, err := resume(s.Results)
	if err != nil {
		return nil, err
	}
	build, err := digest(s.Program)
	if err != nil {
		return nil, err
	}
	isDone := map[string]bool{}
	for _, r := range Latest(records) {
		isDone[r.Key] = true
	}
	for i, job := range jobs {
		key, err := s.key(job, build)
		if err != nil {
			return nil, err
		}
		if isDone[key] {
			continue
		}
		r, err := s.run(ctx, job)
		if err != nil {
			return nil, err
		}
		r.Format, r.Version, r.Key = formatVersion, s.Version, key
		r.Suite, r.Problem, r.Reference, r.Planner = job.Problem.Suite, job.Problem.Name, job.Problem.Reference, job.Planner.Name
		r.TimeLimit, r.MemoryLimit = s.Limits.Time.Seconds(), s.Limits.Memory
		line, err := Lines(r)
		if err != nil {
			return nil, err
		}
		if err := appendTo(s.Results, line); err != nil {
			return nil, err
		}
		records, isDone[key] = append(records, r), true
		s.Progress(i+1, r)
	}
	return Latest(records), nil
}

func (s Sweep) key(job Job, build string) (string, error) {
	files, err := digest(job.Problem.paths())
	if !job.Planner.isEngine {
		build = ""
	}
	text := fmt.Appendf(nil, "%q %d %d", []string{job.Problem.Suite, job.Problem.Name, job.Planner.Name, files, build}, s.Limits.Time, s.Limits.Memory)
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(text, "%q", job.Planner.commands))), err
}

func digest(paths ...string) (string, error) {
	hash := sha256.New()
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		_, err = io.Copy(hash, file)
		if err = cmp.Or(err, file.Close()); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}
