package agent

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/crash"
)

// A started job is one that later jobs may have to wait for.
type started struct {
	resource string
	readOnly bool
	done     chan struct{}
}

// start runs the jobs and sends each when it is done.
//
// A job that names no resource, such as a command, may touch any. So the jobs
// fall into stretches, by turns of those that name one and of those that do not,
// and a stretch starts only when the one before it is done. Without that,
// "cp f f.bak" followed by a write of f could copy the new content. Within a
// stretch all jobs run at once, except those whose resources conflict.
//
// A command that yields is not done, and may never be, as with a server. So the
// stretches after it can neither start nor wait, and go back to the model.
func (r *run) start(ctx context.Context, jobs []*job) <-chan *job {
	finished := make(chan *job, len(jobs))
	resources := make([]string, len(jobs))
	for i, j := range jobs {
		resources[i] = j.resource() // here, where a panic ends only the run
	}
	crash.Go(func() {
		var stretch []started
		mayHaveMoved, held := false, false
		for i, j := range jobs {
			if j.refused {
				finished <- j
				continue
			}
			this := started{resources[i], j.tool.ReadOnly, make(chan struct{})}
			if len(stretch) > 0 && (stretch[0].resource == "") != (this.resource == "") {
				for _, earlier := range stretch {
					<-earlier.done
				}
				stretch, mayHaveMoved, held = nil, true, slices.ContainsFunc(jobs[:i], (*job).unfinished)
			}
			j.held = j.held || held
			if mayHaveMoved { // a command may have made a link, so that a path now leads elsewhere
				this.resource = j.resource()
			}
			before := stretch
			stretch = append(stretch, this)
			crash.Go(func() {
				defer close(this.done)
				for _, earlier := range before {
					if this.conflictsWith(earlier) {
						<-earlier.done
					}
				}
				r.execute(ctx, j)
				finished <- j
			})
		}
	})
	return finished
}

func (s started) conflictsWith(other started) bool {
	if s.resource == "" || s.readOnly && other.readOnly {
		return false
	}
	return within(s.resource, other.resource) || within(other.resource, s.resource)
}

// within reports whether path is folder, or lies below it.
func within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator)))
	return ok && (rest == "" || rest[0] == filepath.Separator)
}
