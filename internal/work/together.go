package work

import (
	"fmt"
	"runtime/debug"
	"sync"
)

// Together runs jobs side by side and waits for them all. A panic in one is raised again on the
// calling goroutine, where the library can turn it into an error.
func Together(count int, job func(i int)) {
	var group sync.WaitGroup
	panics := make([]any, count)
	for i := 1; i < count; i++ {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panics[i] = fmt.Sprintf("%v\n%s", cause, debug.Stack())
				}
			}()
			job(i)
		})
	}
	job(0)
	group.Wait()
	for _, cause := range panics {
		if cause != nil {
			panic(cause)
		}
	}
}
