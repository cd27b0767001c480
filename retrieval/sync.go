package retrieval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"plumbline/retrieval/internal/store"
)

// Report says what a Sync did.
type Report struct {
	// Indexed, Unchanged and Removed count files. Passages counts all that the folders now hold.
	Indexed, Unchanged, Removed, Passages int
	// Skipped is in order of path.
	Skipped []Skipped
	// Partial lists the files that were just indexed with a part left out.
	Partial []Skipped
}

// Skipped is a file that is not in the index, and why.
type Skipped struct {
	// Path begins with that of its Folder.
	Path, Cause string
}

// maxIndexers bounds the files that are in memory at once.
const maxIndexers = 4

// job is a file that is new or has changed.
type job struct {
	source *source
	file   file
	// known is set if the index has an earlier version.
	known bool
}

// syncer is the state of one Sync.
type syncer struct {
	*Index
	started time.Time
	jobs    []job

	tally  sync.Mutex
	report Report
	done   int
}

// Sync brings the index up to date with folders, and leaves other folders
// alone. Each file is committed on its own, so an interrupted Sync resumes
// where it stopped. A file that cannot be read is reported and left out; a
// missing folder or a failed embedding is an error.
//
// progress, if not nil, counts the new and changed files. It is called by one
// goroutine at a time, and not at all when there are none.
func (ix *Index) Sync(ctx context.Context, folders []Folder, progress func(done, total int)) (Report, error) {
	s := &syncer{Index: ix, started: time.Now()}
	if progress == nil {
		progress = func(int, int) {}
	}
	folders, err := checkFolders(folders)
	if err != nil {
		return Report{}, err
	}
	err = s.run(ctx, folders, progress)
	slices.SortFunc(s.report.Skipped, func(a, b Skipped) int { return cmp.Compare(a.Path, b.Path) })
	return s.report, err
}

func (s *syncer) run(ctx context.Context, folders []Folder, progress func(done, total int)) error {
	for _, folder := range folders {
		src, err := openSource(folder)
		if err != nil {
			return err
		}
		defer src.close()
		if folder.ID != "" && src.only == "" {
			return fmt.Errorf("the source %s is a folder, and only one file can have an id", folder.Path)
		}
		if err := s.plan(ctx, src); err != nil {
			return err
		}
	}
	if err := s.work(ctx, progress); err != nil {
		return err
	}
	for _, folder := range folders {
		if err := s.refresh(ctx, folder.Path); err != nil {
			return err
		}
	}
	return nil
}

// plan lists the files of src that need indexing, and removes those that are gone.
func (s *syncer) plan(ctx context.Context, src *source) error {
	entries, err := s.store.Entries(ctx, src.Path)
	if err != nil {
		return fmt.Errorf("read the index: %w", err)
	}
	err = src.walk(func(f file, cause error) error {
		if cause == nil {
			cause = s.rejectedBefore(src, f)
		}
		if cause != nil {
			s.report.Skipped = append(s.report.Skipped, src.skipped(f.name, cause))
			return ctx.Err()
		}
		entry, known := entries[f.name]
		delete(entries, f.name)
		stamp, same := s.compare(src, f, entry.Stamp)
		if !same {
			s.jobs = append(s.jobs, job{src, f, known})
			return ctx.Err()
		}
		s.report.Unchanged++
		s.report.Passages += entry.Passages
		if stamp != entry.Stamp {
			return s.store.Restamp(ctx, src.Path, f.name, stamp)
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	for name := range entries {
		if err := s.store.Remove(ctx, src.Path, name); err != nil {
			return fmt.Errorf("remove %s from the index: %w", name, err)
		}
		s.report.Removed++
	}
	return nil
}

func (s *syncer) work(ctx context.Context, progress func(done, total int)) error {
	if len(s.jobs) > 0 {
		progress(0, len(s.jobs))
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(min(maxIndexers, runtime.GOMAXPROCS(0)))
	for _, j := range s.jobs {
		group.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			if err := s.index(running, j); err != nil {
				return fmt.Errorf("index %s in %s: %w", j.file.name, j.source.Path, err)
			}
			s.count(func(*Report) {
				s.done++
				progress(s.done, len(s.jobs))
			})
			return nil
		})
	}
	return group.Wait()
}

func (s *syncer) index(ctx context.Context, j job) error {
	data, cause := j.source.read(j.file)
	if cause != nil {
		return s.skip(ctx, j, cause)
	}
	f, cause := parse(j.file.name, data)
	f.Stamp = s.stamp(j.file, data)
	if cause != nil {
		s.rejected.Store([2]string{j.source.Path, j.file.name}, rejection{f.Stamp, cause})
		return s.skip(ctx, j, cause)
	}
	if f.Unread != "" {
		s.count(func(r *Report) { r.Partial = append(r.Partial, j.source.skipped(j.file.name, errors.New(f.Unread))) })
	}
	return s.put(ctx, j.source.Path, f)
}

// put embeds and stores a file, unless another process has done so since the plan was made.
func (s *syncer) put(ctx context.Context, folder string, f store.File) error {
	entry, release, err := s.store.Claim(ctx, folder, f.Path)
	if err != nil {
		return err
	}
	defer release()
	if entry.Recipe == f.Recipe && entry.Hash == f.Hash {
		s.count(func(r *Report) {
			r.Unchanged++
			r.Passages += entry.Passages
		})
		return nil
	}
	if f.Features, err = s.features(ctx, folder, f); err != nil {
		return err
	}
	if err := s.store.Put(ctx, folder, f); err != nil {
		return err
	}
	s.count(func(r *Report) {
		r.Indexed++
		r.Passages += len(f.Passages)
	})
	return nil
}

// skip reports a file, and stops its earlier version from being cited.
func (s *syncer) skip(ctx context.Context, j job, cause error) error {
	s.count(func(r *Report) { r.Skipped = append(r.Skipped, j.source.skipped(j.file.name, cause)) })
	if !j.known {
		return nil
	}
	s.count(func(r *Report) { r.Removed++ })
	return s.store.Remove(ctx, j.source.Path, j.file.name)
}

func (s *syncer) count(change func(*Report)) {
	s.tally.Lock()
	defer s.tally.Unlock()
	change(&s.report)
}
