package retrieval

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

// invent returns text whose words are as unevenly frequent as those of a language.
func invent(zipf *rand.Zipf, words int) string {
	var text strings.Builder
	for range words {
		fmt.Fprintf(&text, "w%x ", zipf.Uint64())
	}
	return text.String()
}

// BenchmarkScale searches passages of 80 words with vectors of 384 dimensions.
// Its embedder costs next to nothing, so the times are those of the index. CPU
// times cover all the threads, and mean something on a busy machine too.
func BenchmarkScale(b *testing.B) {
	const perFile = 50
	for _, passages := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(passages), func(b *testing.B) {
			zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 10, 200_000)
			files := fstest.MapFS{}
			for n := range passages / perFile {
				file := &fstest.MapFile{ModTime: time.Now().Add(-time.Hour)}
				// One file in twenty is hidden once the folder has a lower version than its twin's.
				if n%20 < 2 {
					file.Data = fmt.Appendf(nil, "---\nid: %d\nversion: %s\n---\n", n/20, []string{"", "2"}[n%20])
				}
				for range perFile {
					file.Data = append(file.Data, invent(zipf, 80)+"\n\n"...)
				}
				files[fmt.Sprintf("%d.md", n)] = file
			}
			opts, folders := Options{Dir: b.TempDir(), Embedder: bagOfWords{}}, []Folder{{Path: "docs", FS: files}}
			first := must(Open(b.Context(), opts))
			must(first.Sync(b.Context(), folders, nil))
			must(0, first.Close())

			before, start, cpuStart := heap(), time.Now(), cpuTime()
			ix := open(b, opts)
			if report := must(ix.Sync(b.Context(), folders, nil)); report.Passages != passages || report.Indexed != 0 {
				b.Fatalf("got %+v", report)
			}
			restart, restartCPU, held := time.Since(start), cpuTime()-cpuStart, heap()-before
			timed := func(q Query) time.Duration {
				start := time.Now()
				must(ix.Search(b.Context(), q))
				return time.Since(start)
			}
			var times, cpuTimes, hiding []time.Duration
			for b.Loop() {
				cpuStart := cpuTime()
				times = append(times, timed(Query{Text: invent(zipf, 8), Folders: folders}))
				cpuTimes = append(cpuTimes, cpuTime()-cpuStart)
				hiding = append(hiding, timed(Query{Text: invent(zipf, 8), Folders: []Folder{{Path: "docs", FS: files, Version: "1"}}}))
			}
			slices.Sort(times)
			slices.Sort(hiding)
			slices.Sort(cpuTimes)
			b.ReportMetric(cpuTimes[len(times)*95/100].Seconds()*1000, "p95-cpu-ms")
			b.ReportMetric(restartCPU.Seconds(), "restart-cpu-s")
			b.ReportMetric(float64(hiding[len(hiding)/2])/float64(times[len(times)/2]), "hiding/plain")
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
			b.ReportMetric(restart.Seconds(), "restart-s")
			b.ReportMetric(held/1e6, "heap-MB")
		})
	}
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
