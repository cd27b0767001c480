package main

import (
	"encoding/xml"
	"runtime"
	"strings"
	"testing"

	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

func TestRowsSayWhetherTheirTargetHolds(t *testing.T) {
	three := row{measure: "a < b", value: 3, unit: "ms"}
	rows := []row{three.within(2, "peer", 2), three.within(1, "peer", 2), three.within(1, "peer", 0), three.atMost(2).against("peer", 0), three}
	var out strings.Builder
	printRows(&out, rows)
	const want = `| a < b | 3.00 ms | **1.50 ×** peer 2.00 ms | ≤ 2 ×: met |
| a < b | 3.00 ms | **1.50 ×** peer 2.00 ms | ≤ 1 ×: missed |
| a < b | 3.00 ms | peer not run (not installed) | ≤ 1 ×: not compared |
| a < b | 3.00 ms | peer not run (not installed) | ≤ 2 ms: missed |
| a < b | 3.00 ms | – | – |
`
	if !strings.HasSuffix(out.String(), want) {
		t.Errorf("got\n%s", &out)
	}
	var drawn struct {
		Text []string `xml:"text"`
	}
	err := xml.Unmarshal(chart(rows), &drawn)
	if got := strings.Join(drawn.Text, "|"); err != nil || got != "target|a < b|75%|a < b|150%|a < b|150%" {
		t.Errorf("the chart says %q, %v", got, err)
	}
}

func TestBenchmarkOutputIsRead(t *testing.T) {
	found := parseBenchmarks("cpu: Some\nBenchmarkA/x/y \t 10 \t 5 ns/op \t 2.5 heap-MB\nBenchmarkA/x/y \t 10 \t 7 ns/op\nPASS\n")["x/y"]
	if len(found["ns/op"]) != 2 || found["ns/op"][1] != 7 || found["heap-MB"][0] != 2.5 {
		t.Errorf("got %v", found)
	}
}

func TestProxiesStartAndHoldStreams(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the measures run only on Linux")
	}
	s := &suite{dir: t.TempDir()}
	if err := s.build(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, p := range []peer{s.plumbline(relayAgent), nginx(1024)} {
		t.Run(p.name, func(t *testing.T) {
			if p.binary == "" {
				testenv.Missing(t, p.name+" is not installed")
			}
			upstream := fake.NewChat()
			defer upstream.Close()
			proxy, err := p.start(t.Context(), s.dir, upstream)
			if err != nil {
				t.Fatal(err)
			}
			defer proxy.stop()
			r := relaying{proxy, upstream, 1}
			if _, err := r.memoryPerThousand(t.Context(), 100); err != nil || upstream.Count() != 100 {
				t.Errorf("%d of 100 streams reached the upstream: %v", upstream.Count(), err)
			}
			upstream.Play(fake.Begin(), fake.Drop())
			if _, err := r.load(3, 100, true).whole(t.Context()); err == nil {
				t.Error("dropped streams passed for a measure")
			}
		})
	}
}
