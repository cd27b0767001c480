//go:build linux || darwin

package embedded

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"plumbline/internal/testenv"
)

// BenchmarkAgainstONNXRuntime alternates passes of 128 tokens with ONNX Runtime
// (fp32, one thread), and reports the medians of the threads' CPU time and of
// their ratio. PYTHON must have onnxruntime, onnx, torch and transformers.
//
//	PYTHON=python3 go test ./internal/embedded -run '^$' -bench ONNX -benchtime 40x
func BenchmarkAgainstONNXRuntime(b *testing.B) {
	for _, job := range builtInJobs {
		b.Run(string(job), func(b *testing.B) {
			ours, theirs := must(realModels(b).model(b.Context(), job)).pass(job), startPeer(b, job)
			ids, types := lastTokens(job, 128)
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()

			var own, peer, ratios []float64
			for b.Loop() {
				start := threadSeconds(b)
				got := must(ours(b.Context(), ids, types))
				took := threadSeconds(b) - start
				want, seconds := theirs(ids, types)
				if gap := furthest(got, want); !(gap <= 1e-3) {
					b.Fatalf("the outputs differ by %g", gap)
				}
				own, peer, ratios = append(own, took), append(peer, seconds), append(ratios, took/seconds)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*median(own), "ms")
			b.ReportMetric(1000*median(peer), "onnx-ms")
			b.ReportMetric(median(ratios), "x-onnx")
		})
	}
}

func BenchmarkPass(b *testing.B) {
	for _, job := range builtInJobs {
		b.Run(string(job), func(b *testing.B) {
			run := must(realModels(b).model(b.Context(), job)).pass(job)
			ids, types := lastTokens(job, 128)
			b.ReportAllocs()
			for b.Loop() {
				must(run(b.Context(), ids, types))
			}
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	realModels(b)
	for b.Loop() {
		m := New(Options{})
		if err := cmp.Or(m.Load(b.Context(), builtInJobs...), m.Close()); err != nil {
			b.Fatal(err)
		}
	}
}

// lastTokens returns the end of the longest fixture, which has both segments.
func lastTokens(job Job, n int) (ids, types []int32) {
	row := slices.MaxFunc(references(job), func(a, b reference) int { return len(a.IDs) - len(b.IDs) })
	return row.IDs[len(row.IDs)-n:], row.Types[len(row.IDs)-n:]
}

func startPeer(b *testing.B, job Job) func(ids, types []int32) (output []float32, seconds float64) {
	python := cmp.Or(os.Getenv("PYTHON"), "python3")
	if err := exec.Command(python, "-c", "import onnxruntime").Run(); err != nil {
		b.Skipf("not run: %s cannot import onnxruntime: %v", python, err)
	}
	exports := filepath.Join(must(os.UserCacheDir()), "plumbline", "onnx")
	if err := os.MkdirAll(exports, 0o755); err != nil {
		b.Fatal(err)
	}
	peer := exec.Command(python, filepath.Join(testenv.Root(b), "tools", "reference", "onnx_timer.py"),
		must(realModels(b).Fetch(b.Context(), job)), filepath.Join(exports, catalog[job].Revision+".onnx"))
	peer.Stderr = os.Stderr
	requests, replies := must(peer.StdinPipe()), json.NewDecoder(must(peer.StdoutPipe()))
	if err := peer.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		if err := cmp.Or(requests.Close(), peer.Wait()); err != nil {
			b.Error(err)
		}
	})
	return func(ids, types []int32) ([]float32, float64) {
		var reply struct {
			Output  []float32
			Seconds float64
		}
		request := map[string][]int32{"ids": ids, "types": types}
		if err := cmp.Or(json.NewEncoder(requests).Encode(request), replies.Decode(&reply)); err != nil {
			b.Fatal(err)
		}
		return reply.Output, reply.Seconds
	}
}

func threadSeconds(b *testing.B) float64 {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		b.Fatal(err)
	}
	return float64(now.Nano()) / 1e9
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
