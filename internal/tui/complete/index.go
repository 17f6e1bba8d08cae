package complete

import (
	"context"
	"io/fs"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/walk"
	"github.com/tau/tau/internal/tui/fuzzy"
)

const (
	maxIndexed = 1_000_000
	// A search waits this long for the walk, and then uses what it has found.
	patience = 300 * time.Millisecond
	// A listing is dropped after this long without a search, so that the next
	// mention sees new files and a large project's paths do not stay in memory.
	keepFor = 5 * time.Second
)

// index is the project's paths, walked once for a burst of searches.
type index struct {
	mu      sync.Mutex
	listing *listing
}

type listing struct {
	paths  []string // only appended to, under the index's lock
	done   chan struct{}
	expiry *time.Timer
}

func (x *index) current(root string) *listing {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.listing != nil && x.listing.expiry.Stop() {
		x.listing.expiry.Reset(keepFor)
		return x.listing
	}
	ctx, cancel := context.WithCancel(context.Background())
	l := &listing{done: make(chan struct{})}
	l.expiry = time.AfterFunc(keepFor, func() {
		cancel()
		x.mu.Lock()
		defer x.mu.Unlock()
		if x.listing == l {
			x.listing = nil
		}
	})
	x.listing = l
	crash.Go(func() { x.fill(ctx, l, root) })
	return l
}

func (x *index) fill(ctx context.Context, l *listing, root string) {
	defer close(l.done)
	// What cannot be read has nothing to suggest.
	_ = walk.Walk(ctx, walk.OS{}, root, func(name string, entry fs.DirEntry) error {
		if entry.IsDir() {
			name += "/"
		}
		x.mu.Lock()
		defer x.mu.Unlock()
		if l.paths = append(l.paths, name); len(l.paths) == maxIndexed {
			return fs.SkipAll
		}
		return nil
	})
}

// search returns the best paths for query, and whether the walk had finished.
// While it has none, it waits for more of the walk.
func (x *index) search(ctx context.Context, root, query string) (paths []string, finished bool) {
	best := ranking{query: fuzzy.NewQuery(query)}
	l, seen := x.current(root), 0
	for !finished && len(best.paths) == 0 {
		select {
		case <-ctx.Done():
			return nil, false
		case <-l.done:
			finished = true
		case <-time.After(patience):
			l.expiry.Reset(keepFor)
		}
		x.mu.Lock()
		all := l.paths
		x.mu.Unlock()
		for ; seen < len(all) && (seen%4096 != 0 || ctx.Err() == nil); seen++ {
			best.offer(all[seen])
		}
	}
	return best.paths, finished
}

// ranking keeps the best paths that it is offered, in order.
type ranking struct {
	query  fuzzy.Query
	paths  []string
	scores []float64
}

func (r *ranking) offer(name string) {
	const (
		nameBonus  = -50 // the file's own name matches, and not just its folders
		lengthCost = 0.2
	)
	score, ok := r.query.Score(name)
	if !ok {
		return
	}
	if own, ok := r.query.Score(baseName(name)); ok {
		score = own + nameBonus
	}
	score += lengthCost * float64(len(name))
	if i := sort.Search(len(r.scores), func(i int) bool { return r.scores[i] > score }); i < maxPaths {
		keep := min(len(r.paths), maxPaths-1)
		r.paths, r.scores = slices.Insert(r.paths[:keep], i, name), slices.Insert(r.scores[:keep], i, score)
	}
}
