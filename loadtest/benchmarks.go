package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// benchmarks holds each metric's values, by the benchmark's name and the metric's unit.
type benchmarks map[string]map[string][]float64

// benchmark runs Go benchmarks on one thread, for work that no client can time apart.
func (s *suite) benchmark(ctx context.Context, pkg, pattern string, flags ...string) (benchmarks, error) {
	out, err := s.goCommand(ctx, append([]string{"test", pkg, "-run", "^$", "-cpu", "1", "-bench", pattern}, flags...)...)
	if err != nil {
		return nil, err
	}
	found := parseBenchmarks(out)
	if len(found) == 0 {
		return nil, fmt.Errorf("no benchmark in %s matches %s", pkg, pattern)
	}
	return found, nil
}

func parseBenchmarks(out string) benchmarks {
	found := benchmarks{}
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		if len(fields) < 4 || !strings.HasPrefix(line, "Benchmark") {
			continue
		}
		_, name, _ := strings.Cut(fields[0], "/")
		if found[name] == nil {
			found[name] = map[string][]float64{}
		}
		for i := 2; i+1 < len(fields); i += 2 {
			if value, err := strconv.ParseFloat(fields[i], 64); err == nil {
				found[name][fields[i+1]] = append(found[name][fields[i+1]], value)
			}
		}
	}
	return found
}

func (s *suite) exact(ctx context.Context) (rows []row, err error) {
	found, err := s.benchmark(ctx, "./judging", "SplitAndExact", "-count", "5")
	if err != nil {
		return nil, err
	}
	for _, passages := range []string{"seen", "unseen"} {
		measure := "Splitting and exact checks, " + passages + " passages"
		rows = append(rows, row{measure: measure, value: median(found[passages]["ns/op"]) / 1e6, unit: "ms"}.atMost(1))
	}
	return rows, nil
}

// growth reports the stage that grows most. Ten times the time or memory is linear.
func (s *suite) growth(ctx context.Context) (rows []row, err error) {
	stages, err := s.benchmark(ctx, "./judging", "Growth/./^(usual|many|turns|tags)$", "-benchtime", "3x")
	if err != nil {
		return nil, err
	}
	for _, metric := range [][2]string{{"time", "cpu-x10/x1"}, {"allocation", "B-x10/x1"}} {
		worst := row{measure: "Ten times the answer, source or conversation: " + metric[0], unit: "×"}
		for name, metrics := range stages {
			if value := median(metrics[metric[1]]); value > worst.value {
				worst.value, worst.beside = value, fmt.Sprintf("the worst of %d stages, `%s`", len(stages), name)
			}
		}
		rows = append(rows, worst)
	}
	corpus, err := s.benchmark(ctx, "./retrieval", "Scale", "-benchtime", "200x")
	if err != nil {
		return rows, err
	}
	for _, metric := range [][3]string{{"search, p95", "p95-ms", "ms"}, {"opening the index", "restart-s", "s"}, {"heap", "heap-MB", "MB"}} {
		rows = append(rows, row{measure: "100,000 passages: " + metric[0], value: median(corpus["100000"][metric[1]]), unit: metric[2]}.
			against("10,000 passages", median(corpus["10000"][metric[1]])))
	}
	return rows, nil
}
