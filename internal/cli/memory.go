package cli

import (
	"context"
	"io/fs"
	"os"
	"path"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"time"
)

const (
	mostByDefault = 4e9
	// Shares of the memory limit. The rest is for garbage, and for the delay in noticing growth.
	searchShare, collectorShare, stopShare = 0.6, 0.8, 0.95
	// leastHeadroom is the garbage allowed between collections, so that a short run needs none.
	leastHeadroom = 16 << 20
)

// defaultMemoryLimit returns half of the memory that the machine and the process's control groups
// allow, and no more than mostByDefault. It reads the files that Linux has under root.
func defaultMemoryLimit(root fs.FS) int64 {
	limit := int64(mostByDefault)
	allow := func(amount string, unit int64) {
		if n, err := strconv.ParseInt(strings.TrimSpace(amount), 10, 64); err == nil && n > 0 {
			limit = min(limit, n*unit/2)
		}
	}
	read := func(name string) string {
		data, _ := fs.ReadFile(root, name) // a missing file sets no limit
		return string(data)
	}
	if fields := strings.Fields(read("proc/meminfo")); len(fields) > 1 && fields[0] == "MemTotal:" {
		allow(fields[1], 1024)
	}
	for line := range strings.Lines(read("proc/self/cgroup")) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		file, known := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controllers]
		for group = path.Clean("/" + group); known; group = path.Dir(group) {
			allow(read(path.Join("sys/fs/cgroup", controllers, group, file)), 1)
			known = group != "/"
		}
	}
	return limit
}

// watchMemory tunes the garbage collector until ctx ends, and calls full if the process nears the limit.
func watchMemory(ctx context.Context, limit int64, full func()) {
	const period = 10 * time.Millisecond
	percent := 0
	setHeadroom := func(live uint64) {
		const smallestHeap = 4 << 20 // the runtime's own floor
		if wanted := max(100, int(100*leastHeadroom/max(live, smallestHeap))); wanted != percent && os.Getenv("GOGC") == "" {
			percent = wanted
			debug.SetGCPercent(percent)
		}
	}
	setHeadroom(0)
	go func() {
		samples := []metrics.Sample{
			{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
		}
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		for first := true; ; first = false {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			if first {
				debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), int64(collectorShare*float64(limit))))
			}
			metrics.Read(samples)
			setHeadroom(samples[0].Value.Uint64())
			if float64(samples[1].Value.Uint64()-samples[2].Value.Uint64()) > stopShare*float64(limit) {
				full()
			}
		}
	}()
}
