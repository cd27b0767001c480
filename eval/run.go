// Package eval is the grounding gate: it replays cases through the pipeline,
// grades the answers, and says whether enough of them pass.
package eval

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"plumbline/config"
	"plumbline/eval/internal/criteria"
	"plumbline/eval/internal/outcome"
	"plumbline/eval/internal/report"
	"plumbline/eval/internal/suite"
	"plumbline/pipeline"
)

// ErrGateFailed is returned by Run when too few cases pass.
var ErrGateFailed = errors.New("the gate failed")

// Options describes one run.
type Options struct {
	// Suite and Baseline are files; Baseline may be "".
	Suite, Baseline string
	// Agent resolves the name that the suite gives, which may be "".
	Agent func(name string) (config.Settings, error)
	// Floors override the suite's, under "overall" or a kind's name.
	Floors map[string]float64
	// Replay asks the model even where a case has a recorded answer.
	Replay   bool
	Parallel int
	Progress io.Writer
	Output   Output
}

// Run grades a suite and writes its reports. If ctx ends, they hold the cases that were finished.
func Run(ctx context.Context, cfg *config.Config, p *pipeline.Pipeline, options Options) error {
	cases, err := suite.Load(options.Suite, criteria.Validate)
	if err != nil {
		return err
	}
	agent, err := options.Agent(cases.Agent)
	if err != nil {
		return err
	}
	result, err := begin(cases, options)
	if err != nil {
		return err
	}
	result.Run.Agent, result.Run.Model, result.Run.AutoAccept = agent.Name, agent.Model, float64(cfg.Checks.Citations.AutoAccept)
	result.Run.Judge = p.JudgeName()
	if options.Replay {
		for i := range cases.Cases {
			cases.Cases[i].Answer = nil
		}
	}
	// An unwritable path should show now, and not after an hour of replays.
	if err := errors.Join(options.Output.checkFiles(), p.LoadJudge(ctx)); err != nil {
		return err
	}
	gradeAll(ctx, grader{p, agent}, cases.Cases, &result, options)
	if err := errors.Join(options.Output.write(result), ctx.Err()); err != nil {
		return err
	}
	if !report.Summarise(result.Run).Passed {
		return ErrGateFailed
	}
	return nil
}

func begin(cases *suite.Suite, options Options) (report.Report, error) {
	floor := suite.Floor{}
	maps.Copy(floor, cases.Floor)
	for name, value := range options.Floors {
		if name != suite.Overall && !slices.Contains(suite.Kinds, suite.Kind(name)) || !(value >= 0 && value <= 1) {
			return report.Report{}, fmt.Errorf("the floor %s=%v must be from 0 to 1, for overall or one of %v", name, value, suite.Kinds)
		}
		floor[name] = value
	}
	result := report.Report{Run: outcome.Run{
		Format: outcome.Format, Suite: cases.Path, Started: time.Now().UTC(), Planned: len(cases.Cases), Floor: floor, Cases: []outcome.Case{},
	}}
	if options.Baseline == "" {
		return result, nil
	}
	baseline, err := report.Read(options.Baseline)
	result.Baseline = &baseline
	return result, err
}

// checkpointEvery is the most work that a killed run loses from its JSON report.
const checkpointEvery = 2 * time.Second

func gradeAll(ctx context.Context, g grader, cases []suite.Case, result *report.Report, options Options) {
	var (
		mu     sync.Mutex
		group  errgroup.Group
		saved  time.Time
		graded = map[int]outcome.Case{}
	)
	collect := func() {
		result.Run.Cases = result.Run.Cases[:0]
		for _, i := range slices.Sorted(maps.Keys(graded)) {
			result.Run.Cases = append(result.Run.Cases, graded[i])
		}
	}
	group.SetLimit(max(options.Parallel, 1))
	for i, c := range cases {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			done := g.grade(ctx, c)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			mu.Lock()
			defer mu.Unlock()
			graded[i] = done
			fmt.Fprintf(options.Progress, "[%d/%d] %-8s %q\n", len(graded), len(cases), done.Status, c.ID)
			if time.Since(saved) >= checkpointEvery {
				collect()
				saved = time.Now()
				_ = replaceFile(options.Output.JSONFile, result.JSON) // The last write reports any error.
			}
			return nil
		})
	}
	_ = group.Wait() // The only error is that of ctx.
	collect()
}
