package embedded

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"plumbline/internal/nn"
	"plumbline/internal/nn/hub"
)

// The fewest positions that a model needs to read a pair of texts, and one text.
const (
	pairPositions   = 512
	singlePositions = 64
)

// source is where a job's model comes from: a folder, or else the hub.
type source struct {
	folder   string
	remote   hub.Model
	custom   bool
	revision func() string
}

func sources(named map[Job]string) map[Job]source {
	all := map[Job]source{}
	for job, remote := range catalog {
		all[job] = fromHub(remote, false)
	}
	for job, name := range named {
		switch repo, revision, pinned := strings.Cut(name, "@"); {
		case name == "" || !slices.Contains(allJobs, job):
		case filepath.IsAbs(name):
			all[job] = source{folder: name, custom: true, revision: sync.OnceValue(func() string { return fingerprint(name) })}
		case pinned:
			all[job] = fromHub(hub.Model{Repo: repo, Revision: revision}, true)
		default:
			all[job] = fromHub(hub.Model{Repo: repo, Revision: "main"}, true)
		}
	}
	return all
}

func fromHub(remote hub.Model, custom bool) source {
	return source{remote: remote, custom: custom, revision: func() string { return remote.Repo + "@" + remote.Revision }}
}

// fingerprint names a folder's model by its contents: new weights have the size
// of the old, and in a container image often the same time too.
func fingerprint(folder string) string {
	sum := sha256.New()
	for _, name := range hub.Files() {
		file, err := os.Open(filepath.Join(folder, name))
		if err == nil {
			_, err = io.Copy(sum, file)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			return filepath.Base(folder) + "@unreadable" // loading it says why
		}
	}
	return fmt.Sprintf("%s@%.8x", filepath.Base(folder), sum.Sum(nil))
}

// checkFolder reports the first reason that a folder cannot serve for the job.
func checkFolder(job Job, folder string) error {
	for _, name := range hub.Files() {
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			return fmt.Errorf("%w: a model's folder holds %s", err, strings.Join(hub.Files(), ", "))
		}
		if name == "config.json" {
			if _, err := inspect(job, folder); err != nil {
				return err
			}
		}
	}
	return nil
}

// inspect reads the config.json in dir, and checks that the model suits the job.
func inspect(job Job, dir string) (nn.Description, error) {
	d, err := nn.Inspect(dir)
	if err != nil {
		return d, err
	}
	positions := singlePositions
	if job == Rerank || job == Entail {
		positions = pairPositions
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(d.Labels)))
	switch {
	case d.Window < positions:
		err = fmt.Errorf("it reads %d tokens, and the job needs %d", d.Window, positions)
	case job == Embed:
	case d.Labels == nil:
		err = errors.New("it is not a classifier: none of its architectures ends in ForSequenceClassification")
	case job == Rerank && len(d.Labels) != 1:
		err = fmt.Errorf("it has %d outputs, and a reranker has one", len(d.Labels))
	case job == Entail:
		_, err = entailment(d.Labels, make([]float32, len(d.Labels)))
	case len(distinct) < len(d.Labels) || distinct[0] == "":
		err = fmt.Errorf("its id2label does not give each output a name of its own: %q", d.Labels)
	}
	if err != nil {
		return d, fmt.Errorf("%s: %w", dir, err)
	}
	return d, nil
}
